package clock

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/tracesched/tracesched/internal/study/journal"
)

// roundKey adds the clock's own part to all that makes two timed rounds comparable.
func (c Clock) roundKey(race Race, round int) journal.Key {
	return sha256.Sum256(fmt.Appendf(nil, "%q %s %q %d %d", race.Key, c.Turn, Processor(), round, c.Placement(round)))
}

func keepRound(timed *journal.Journal, key journal.Key, runs []timedRun) error {
	seconds := make([]float64, len(runs))
	for _, run := range runs {
		seconds[run.contender] = run.seconds
	}
	data, _ := json.Marshal(seconds) // all are finite
	return timed.Add(journal.Record{Key: key, Data: data})
}

// findRound returns a round that was kept, or nil. Its order is not stored, since the shuffle is seeded.
func findRound(timed *journal.Journal, key journal.Key, order []int) (runs []timedRun) {
	var seconds []float64
	if data, _ := timed.Find(key); json.Unmarshal(data, &seconds) != nil || len(seconds) != len(order) {
		return nil
	}
	for _, contender := range order {
		runs = append(runs, timedRun{contender, seconds[contender]})
	}
	return runs
}
