package native

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tracesched/tracesched/internal/study/journal"
)

// Each timed round goes to a journal at once, so that no end of the process loses it.
const timesJournal = "times.journal"

func openTimes(o Options) (*journal.Journal, error) {
	if o.Clock.MaxRounds > 0 && (!o.Resume || o.Retime) {
		if err := FinishTiming(o.Out); err != nil {
			return nil, err
		}
	}
	return journal.Open(filepath.Join(o.Out, timesJournal), true)
}

// FinishTiming drops the journal once the results are safe, so that the next round in the folder times anew.
func FinishTiming(folder string) error { return os.RemoveAll(filepath.Join(folder, timesJournal)) }

// timingKey covers all that makes two timed rounds comparable.
func (r *round) timingKey(layouts []*layout) (string, error) {
	var files []string
	for _, l := range layouts {
		files = append(files, l.binary)
	}
	// The recording stands for the input, which -before may be the one to write.
	return keyOf([]string{r.Name, r.Before, r.Ref.label(), r.Clock.Turn.String(), Processor()}, append(files, r.layouts[0].recording(r.Ref)))
}

func roundKey(timing string, round int) journal.Key {
	return sha256.Sum256(fmt.Appendf(nil, "%s %d", timing, round))
}

func keepRound(timed *journal.Journal, timing string, round int, runs []timedRun) error {
	seconds := make([]float64, len(runs))
	for _, run := range runs {
		seconds[run.build] = run.seconds
	}
	data, _ := json.Marshal(seconds) // all are finite
	return timed.Add(journal.Record{Key: roundKey(timing, round), Data: data})
}

// findRound returns a round that was kept, or nil. Its order is not stored, since the shuffle is seeded.
func findRound(timed *journal.Journal, timing string, round int, order []int) (runs []timedRun) {
	var seconds []float64
	if data, _ := timed.Find(roundKey(timing, round)); json.Unmarshal(data, &seconds) != nil || len(seconds) != len(order) {
		return nil
	}
	for _, build := range order {
		runs = append(runs, timedRun{build, seconds[build]})
	}
	return runs
}
