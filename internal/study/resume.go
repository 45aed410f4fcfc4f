package study

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"

	"github.com/tracesched/tracesched/cost"
	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/journal"
	"github.com/tracesched/tracesched/internal/study/setting"
)

// keys name a job's work in the journal by all that it depends on, so that
// nothing is reused after any of that has changed.
type keys struct {
	usable bool // not if an input is a pipe
	job    journal.Key
}

// A journalError ends the study, since what it goes on to do could not be kept.
type journalError struct{ error }

func (e journalError) Unwrap() error { return e.error }

func (j *job) newKeys() (k keys) {
	if j.Journal == nil || source.ExecutableSum() == "" {
		return k
	}
	hash := sha256.New()
	fmt.Fprintln(hash, j.Inputs.Key, j.PerFunction, j.MissKinds, j.Timed, MeasuringKey(j.Sweep.Expand(j.values, setting.Measuring, j.traits), j.own))
	for _, file := range j.sources {
		sum, known := file.Sum()
		if !known {
			return k
		}
		fmt.Fprintf(hash, "%q %s\n", file.Name, sum)
	}
	k.usable, k.job = true, journal.Key(hash.Sum(nil))
	return k
}

// MeasuringKey returns a text that differs if the machines do, or the models, or the running program.
func MeasuringKey(machines []setting.Values, models []cost.Model) string {
	key := []byte(source.ExecutableSum())
	for _, v := range machines {
		key = append(key, v.Key()...)
	}
	for _, m := range models {
		key = fmt.Appendf(key, "%q %#v\n", m.Name, m.Metrics)
	}
	return string(key)
}

// descriptionKey covers one training's candidates, and the number of trainings, which share the page's room.
func (j *job) descriptionKey(group []*candidate) journal.Key {
	text := fmt.Appendln(nil, j.trainings)
	for _, c := range group {
		text = fmt.Appendln(text, j.keys.of(c))
	}
	return sha256.Sum256(text)
}

func (k keys) of(c *candidate) journal.Key {
	return sha256.Sum256(fmt.Appendf(k.job[:], "%q %s %s", c.spec, c.values.Key(), c.spec.TargetCPU(c.values.CPU)))
}

// descriptionBreak parts descriptions in a record. They are text, so none holds it.
var descriptionBreak = []byte{0}

// resume takes from the journal what it has, and returns the other candidates.
func (j *job) resume() (missing []*candidate) {
	if !j.keys.usable {
		return j.candidates
	}
	for _, group := range byTraining(j.candidates) {
		if data, found := j.Journal.Find(j.descriptionKey(group)); found && group[0].described {
			group[0].descriptions = bytes.Split(data, descriptionBreak)
			for _, c := range group {
				c.described = false
			}
		}
	}
	for _, c := range j.candidates {
		data, found := j.Journal.Find(j.keys.of(c))
		var saved finished
		if found && !c.described && gob.NewDecoder(bytes.NewReader(data)).Decode(&saved) == nil {
			c.finished, c.reused = saved, true
		} else {
			missing = append(missing, c)
		}
	}
	return missing
}

// save keeps the candidates that succeeded. A failure may not happen again.
func (j *job) save(candidates []*candidate, described [][]*candidate) error {
	for _, file := range j.SpecFiles {
		file.Reread()
	}
	if err := source.CheckUnchanged(j.sources); err != nil || !j.keys.usable {
		return err
	}
	var records []journal.Record
	for _, c := range candidates {
		if c.err != nil {
			continue
		}
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(c.finished); err != nil {
			return journalError{err}
		}
		records = append(records, journal.Record{Key: j.keys.of(c), Data: data.Bytes()})
	}
	for _, group := range described {
		records = append(records, journal.Record{Key: j.descriptionKey(group), Data: bytes.Join(group[0].descriptions, descriptionBreak)})
	}
	if err := j.Journal.Add(records...); err != nil {
		return journalError{err}
	}
	return nil
}
