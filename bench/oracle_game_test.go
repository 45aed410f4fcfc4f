package bench_test

import (
	"fmt"
	"math"
	"strings"
)

const (
	chessPawn = 1 + iota
	chessKnight
	chessRook
	chessQueen
	chessKing
	chessLetters = "kqrnp.PNRQK"
)

// A chessBoard has square file + 6*rank. White's pieces, and White's turn, are positive.
type chessBoard struct {
	squares [36]int
	side    int
}

type chessMove struct {
	from, to, kind int
	after          chessBoard
}

// gameOracle plays by plain minimax.
func gameOracle(input string) string {
	t := &task{fields: strings.Fields(input)}
	var b chessBoard
	for len(t.fields) > 0 {
		command := t.fields[0]
		t.fields = t.fields[1:]
		switch command {
		case "position":
			rows := strings.NewReplacer("/", "", "1", ".", "2", "..", "3", "...", "4", "....", "5", ".....", "6", "......")
			for i, letter := range rows.Replace(t.fields[0]) {
				b.squares[i%6+6*(5-i/6)] = strings.IndexRune(chessLetters, letter) - 5
			}
			b.side = map[string]int{"w": 1, "b": -1}[t.fields[1]]
			t.fields = t.fields[2:]
		case "perft":
			t.showCount("perft", b.perft(int(t.read())))
		case "play":
			plies, depth := t.read(), int(t.read())
			for ; plies > 0; plies-- {
				score, m := b.minimax(depth, 0)
				if m == nil {
					t.WriteString(map[bool]string{true: "checkmate\n", false: "stalemate\n"}[score < 0])
					break
				}
				fmt.Fprintf(t, "%c%d%c%d", 'a'+m.from%6, 1+m.from/6, 'a'+m.to%6, 1+m.to/6)
				if m.kind*b.side != b.squares[m.from] {
					t.WriteByte(chessLetters[5-m.kind])
				}
				t.showCount("", score)
				b = m.after
			}
		case "board":
			for rank := 5; rank >= 0; rank-- {
				for file := range 6 {
					t.WriteByte(chessLetters[b.at(file, rank)+5])
				}
				t.WriteByte('\n')
			}
		default:
			panic("unknown command " + command)
		}
	}
	return t.String()
}

func (b *chessBoard) at(file, rank int) int {
	if min(file, rank) < 0 || max(file, rank) > 5 {
		return 0
	}
	return b.squares[file+6*rank]
}

func (b *chessBoard) find(piece int) int {
	s := 0
	for b.squares[s] != piece {
		s++
	}
	return s
}

// reaches tells whether a piece of that side can go from one square to the other, checks aside.
func (b *chessBoard) reaches(side, from, to int) bool {
	kind := b.squares[from] * side
	if kind <= 0 || b.squares[to]*side > 0 {
		return false
	}
	dx, dy := to%6-from%6, to/6-from/6
	distance := max(dx, -dx, dy, -dy)
	switch {
	case kind == chessPawn:
		return dy == side && distance == 1 && (dx == 0) == (b.squares[to] == 0)
	case kind == chessKnight:
		return dx*dx+dy*dy == 5
	case kind == chessKing:
		return distance == 1
	case dx*dy != 0 && (kind == chessRook || dx*dx != dy*dy):
		return false
	}
	for i := 1; i < distance; i++ {
		if b.squares[from+(to-from)/distance*i] != 0 {
			return false
		}
	}
	return true
}

func (b *chessBoard) inCheck(side int) bool {
	king := b.find(chessKing * side)
	for from := range 36 {
		if b.reaches(-side, from, king) {
			return true
		}
	}
	return false
}

// moves gives the legal moves to squares low .. high, in the order that breaks ties.
func (b *chessBoard) moves(low, high int) (moves []chessMove) {
	for from := range 36 {
		for to := low; to <= high; to++ {
			if !b.reaches(b.side, from, to) {
				continue
			}
			kinds := []int{b.squares[from] * b.side}
			if kinds[0] == chessPawn && (to < 6 || to >= 30) {
				kinds = []int{chessKnight, chessRook, chessQueen}
			}
			for _, kind := range kinds {
				after := chessBoard{b.squares, -b.side}
				after.squares[from], after.squares[to] = 0, kind*b.side
				if !after.inCheck(b.side) {
					moves = append(moves, chessMove{from, to, kind, after})
				}
			}
		}
	}
	return moves
}

func (b *chessBoard) perft(depth int) (leaves int) {
	if depth == 0 {
		return 1
	}
	for _, m := range b.moves(0, 35) {
		leaves += m.after.perft(depth - 1)
	}
	return leaves
}

// minimax, once out of depth, may stand or take on the square last moved to.
func (b *chessBoard) minimax(depth, last int) (best int, choice *chessMove) {
	best, low, high := math.MinInt, 0, 35
	if depth <= 0 {
		best, low, high = b.evaluate(), last, last
	}
	moves := b.moves(low, high)
	for i := range moves {
		if reply, _ := moves[i].after.minimax(depth-1, moves[i].to); -reply > best {
			best, choice = -reply, &moves[i]
		}
	}
	switch {
	case depth <= 0 || choice != nil:
		return best, choice
	case b.inCheck(b.side):
		return -10000 - depth, nil
	}
	return 0, nil
}
