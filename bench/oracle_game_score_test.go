package bench_test

func (b *chessBoard) evaluate() (total int) {
	for s, piece := range b.squares {
		if piece != 0 {
			who := max(-1, min(piece, 1))
			total += who * b.side * b.scorePiece(s%6, s/6, who, piece*who)
		}
	}
	return total
}

func (b *chessBoard) scorePiece(file, rank, who, kind int) int {
	// pawns counts a side's pawns on squares given by files aside and ranks ahead.
	pawns := func(owner int, aside []int, ahead ...int) (count int) {
		for _, dx := range aside {
			for _, dy := range ahead {
				if b.at(file+dx, rank+dy*who) == chessPawn*owner {
					count++
				}
			}
		}
		return count
	}
	blocked := func(owner int) bool { return pawns(owner, []int{0}, 1, 2, 3, 4, 5) > 0 }
	guards := pawns(who, []int{-1, 1}, -1)
	centrality := min(file, 5-file) + min(rank, 5-rank)
	switch kind {
	case chessPawn:
		advance, rate := rank, 12
		if who < 0 {
			advance = 5 - rank
		}
		if blocked(-who) {
			rate = 4
		}
		return 100 + advance*rate + 6*guards - 15*pawns(who, []int{0}, 1)
	case chessKnight:
		return 300 + 8*centrality + 5*guards
	case chessRook:
		if blocked(who) {
			return 500
		} else if blocked(-who) {
			return 510
		}
		return 520
	case chessQueen:
		enemy := b.find(-chessKing * who)
		return 900 + 2*centrality - 4*max(file-enemy%6, enemy%6-file, rank-enemy/6, enemy/6-rank)
	}
	return 9*pawns(who, []int{-1, 0, 1}, 1) - 3*centrality
}
