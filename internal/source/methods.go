package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/profile/infer"
	"github.com/tracesched/tracesched/profile/stale"
)

// Methods are a user's own inferences and matchers. The built-in ones are known too.
type Methods struct {
	Inferences []infer.Inference
	Matchers   []stale.Matcher
}

func (m Methods) inference(name string) (infer.Inference, error) {
	return named("infer", name, append(infer.Builtin(), m.Inferences...), func(i infer.Inference) string { return i.Name })
}

func (m Methods) matcher(name string) (stale.Matcher, error) {
	return named("match", name, append(stale.Builtin(), m.Matchers...), func(m stale.Matcher) string { return m.Name })
}

func named[Method infer.Inference | stale.Matcher](flag, name string, all []Method, nameOf func(Method) string) (found Method, _ error) {
	var names []string
	for _, method := range all {
		if slices.Contains(names, nameOf(method)) {
			return found, fmt.Errorf("-%s: two are named %s", flag, nameOf(method))
		}
		names = append(names, nameOf(method))
	}
	if i := slices.Index(names, name); i >= 0 {
		return all[i], nil
	}
	return found, fmt.Errorf("-%s: want one of %s, not %q", flag, strings.Join(names, ", "), name)
}

// Check refuses a sweep that names a method which is not known.
func (m Methods) Check(sweep *setting.Sweep) (err error) {
	for _, v := range append(sweep.Each(result.Infer), sweep.Each(result.Match)...) {
		_, inferErr := m.inference(v.Infer)
		_, matchErr := m.matcher(v.Match)
		err = cmp.Or(err, inferErr, matchErr)
	}
	return err
}

// TraitsOf returns a file's traits, and those that it has from its training.
func (given Inputs) TraitsOf(f File, sweep *setting.Sweep) setting.Traits {
	t := f.Traits()
	if given.Stale && t.Has(setting.Native) {
		t |= setting.Matched
	}
	if given.Estimates(f) || slices.ContainsFunc(sweep.Each(result.Sample), func(v setting.Values) bool { return v.Sample > 1 }) {
		t |= setting.Inferred
	}
	return t
}
