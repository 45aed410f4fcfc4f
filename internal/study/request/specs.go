package request

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/tracesched/tracesched/internal/source"
	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/sched"
)

// A Catalog is the schedulers that can be named.
type Catalog []sched.Scheduler

// NewCatalog checks the schedulers.
func NewCatalog(schedulers []sched.Scheduler) (Catalog, error) {
	seen := map[string]bool{}
	for _, s := range schedulers {
		if err := s.Check(); err != nil {
			return nil, err
		}
		for _, name := range append([]string{s.Name}, s.Aliases...) {
			if seen[name] {
				return nil, fmt.Errorf("two schedulers are named %s", name)
			}
			seen[name] = true
		}
	}
	return schedulers, nil
}

// findScheduler knows the default baseline even if the command was not given it.
func (c Catalog) findScheduler(name string) (sched.Scheduler, bool) {
	for _, s := range append(slices.Clip(c), sched.Greedy()) {
		if s.Name == name || slices.Contains(s.Aliases, name) {
			return s, true
		}
	}
	return sched.Scheduler{}, false
}

// maxSpecs stops a sweep that is surely a slip.
const maxSpecs = 1000

// ParseSpecs reads a list such as "hot,exttsp+forward=512,1024+split". In it,
// "all" is every scheduler that needs no parameter.
func (c Catalog) ParseSpecs(text string) (specs []sched.Spec, err error) {
	for _, item := range c.splitSpecs(hidePaths(text)) {
		parts := strings.Split(item, "+")
		for i := range parts {
			parts[i] = showing.Replace(parts[i])
		}
		schedulers, err := c.selected(parts[0])
		if err != nil {
			return nil, err
		}
		for _, s := range schedulers {
			for settings := range combinations(s, parts[1:], nil) {
				spec, err := s.With(settings...)
				if err != nil {
					return nil, UsageError{err}
				}
				if specs = addSpec(specs, spec); len(specs) > maxSpecs {
					return nil, Usage(fmt.Sprintf("that is more than the limit of %d schedulers", maxSpecs))
				}
			}
		}
	}
	return specs, nil
}

// Control characters stand in for the separators within a path.
var (
	hiding  = strings.NewReplacer("+", "\x01", ",", "\x02")
	showing = strings.NewReplacer("\x01", "+", "\x02", ",")
)

const maxPathBytes = 4096

// hidePaths protects each value that, taken with some separators after it, names an existing file.
func hidePaths(text string) string {
	for start := 0; start < len(text); start++ {
		if text[start] != '=' {
			continue
		}
		for end := min(len(text), start+maxPathBytes); end > start; end-- {
			value := text[start+1 : end]
			if (end == len(text) || text[end] == '+' || text[end] == ',') && strings.ContainsAny(value, "+,") && (source.File{Name: value}).Exists() {
				text, start = text[:start+1]+hiding.Replace(value)+text[end:], end
				break
			}
		}
	}
	return text
}

// splitSpecs cuts at commas, except between a parameter's values: "exttsp+forward=512,1024,hot" gives "exttsp+forward=512/1024" and "hot".
func (c Catalog) splitSpecs(text string) (items []string) {
	for piece := range strings.SplitSeq(text, ",") {
		piece = strings.TrimSpace(piece)
		name, _, _ := strings.Cut(piece, "+")
		if _, err := c.selected(name); err != nil && len(items) > 0 && c.takesAlso(items[len(items)-1], name) {
			items[len(items)-1] += "/" + piece
		} else {
			items = append(items, piece)
		}
	}
	return items
}

// takesAlso reports whether the last parameter of an item takes the value.
func (c Catalog) takesAlso(item, value string) bool {
	parts := strings.Split(item, "+")
	name, _, hasValue := strings.Cut(parts[len(parts)-1], "=")
	schedulers, _ := c.selected(parts[0]) // ParseSpecs reports an unknown one
	if !hasValue || len(schedulers) == 0 {
		return false
	}
	check := checkOf(schedulers[0], name)
	return check != nil && (check(value) == nil || strings.IndexFunc(value, unicode.IsLetter) != 0)
}

func checkOf(s sched.Scheduler, param string) func(string) error {
	for _, p := range s.AllParams() {
		if p.Name == param {
			return p.Check
		}
	}
	return nil
}

// combinations gives the chosen settings with each combination of the others'
// values. A slash parts values only where the parameter refuses the whole, so a path keeps its own.
func combinations(s sched.Scheduler, settings, chosen []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		if len(settings) == 0 {
			yield(chosen)
			return
		}
		choices := settings[:1]
		name, values, hasValue := strings.Cut(settings[0], "=")
		if check := checkOf(s, name); hasValue && check != nil && check(values) != nil {
			choices = nil
			for value := range strings.SplitSeq(values, "/") {
				choices = append(choices, name+"="+value)
			}
		}
		for _, choice := range choices {
			for all := range combinations(s, settings[1:], append(slices.Clip(chosen), choice)) {
				if !yield(all) {
					return
				}
			}
		}
	}
}

// SpecFiles returns the files that schedulers' parameters may name.
func SpecFiles(ledger *source.Ledger, specs ...sched.Spec) (files []source.File) {
	for _, spec := range specs {
		for _, setting := range spec.Settings() {
			name, value, _ := strings.Cut(setting, "=")
			if file := (source.File{Name: value, Ledger: ledger}); checkOf(spec.Scheduler(), name) == nil && (name == "path" || file.IsRegular()) {
				files = append(files, file)
			}
		}
	}
	return source.Distinct(files)
}

// ProcessorFiles returns the files of -cpu and of +cpu.
func ProcessorFiles(ledger *source.Ledger, sweep *setting.Sweep, specs ...sched.Spec) []source.File {
	var paths []string
	for _, v := range sweep.Expand(sweep.First(setting.Runs), setting.Measuring, setting.Runs) {
		paths = append(paths, v.CPU.Path())
	}
	for _, spec := range specs {
		paths = append(paths, spec.TargetCPU(nil).Path())
	}
	slices.Sort(paths)
	return source.Distinct(ledger.Files(slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })...))
}

func addSpec(specs []sched.Spec, spec sched.Spec) []sched.Spec {
	if slices.ContainsFunc(specs, func(other sched.Spec) bool { return other.String() == spec.String() }) {
		return specs
	}
	return append(specs, spec)
}

func (c Catalog) selected(name string) ([]sched.Scheduler, error) {
	if name == "all" {
		return slices.DeleteFunc(slices.Clone(c), func(s sched.Scheduler) bool {
			return slices.ContainsFunc(s.Params, func(p sched.Param) bool { return p.Required })
		}), nil
	}
	if s, ok := c.findScheduler(name); ok {
		return []sched.Scheduler{s}, nil
	}
	var names []string
	for _, s := range c {
		names = append(names, s.Name)
	}
	return nil, Usage(fmt.Sprintf("unknown scheduler %q: want all, or some of %s", name, strings.Join(names, ", ")))
}

// ParseSpec reads the one scheduler that a flag names.
func (c Catalog) ParseSpec(flagName, text string) (sched.Spec, error) {
	specs, err := c.ParseSpecs(text)
	if err != nil {
		return sched.Spec{}, fmt.Errorf("-%s: %w", flagName, err)
	}
	if len(specs) != 1 {
		return sched.Spec{}, Usage(fmt.Sprintf("-%s takes one scheduler here, not %d", flagName, len(specs)))
	}
	return specs[0], nil
}
