package cli

import (
	"cmp"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
	"github.com/tracesched/tracesched/sched"
)

var (
	//go:embed examples.txt
	examples string
	//go:embed start.txt
	start string
)

// compareTopic names the main form, which has no word of its own.
const compareTopic = "compare"

// A topic is a page of help, other than that of a form with a name.
type topic struct {
	name, about string
	write       func(app *App, text *strings.Builder)
}

func topics() []topic {
	return []topic{
		{compareTopic, "every flag of a comparison", func(app *App, text *strings.Builder) { app.describeForm(text, forms()[0]) }},
		{"schedulers", "what each does, with its parameters, and the passes that any can take", (*App).describeSchedulers},
		{"metrics", "the numbers that -metrics can name", (*App).describeMetrics},
		{"examples", "a command for each common job", func(_ *App, text *strings.Builder) { text.WriteString(examples) }},
	}
}

func defineHelp(app *App, _ *flag.FlagSet) action {
	return func(_ context.Context, words []string) error { return app.help(strings.Join(words, " ")) }
}

// help explains a form or a topic. With no name it gives an overview, which must fit on two screens.
func (app *App) help(name string) error {
	var text strings.Builder
	f := slices.IndexFunc(forms(), func(f form) bool { return f.name == name })
	t := slices.IndexFunc(topics(), func(t topic) bool { return t.name == name })
	switch {
	case name == "" || name == "help":
		app.overview(&text)
	case f >= 0:
		app.describeForm(&text, forms()[f])
	case t >= 0:
		topics()[t].write(app, &text)
	default:
		var names []string
		for _, t := range topics() {
			names = append(names, t.name)
		}
		return usage(fmt.Sprintf("there is no help on %q: want a form, such as run, or one of %s", name, strings.Join(names, ", ")))
	}
	_, err := io.WriteString(app.Stdout, text.String())
	return err
}

func (app *App) overview(text *strings.Builder) {
	text.WriteString("Usage:\n")
	for _, f := range forms() {
		fmt.Fprintf(text, "  experiment %-32s %s\n", f.synopsis, f.about)
	}
	fmt.Fprintf(text, "\n%s\nSchedulers:\n%s\nTopics:\n", start, app.schedulerNames())
	for _, t := range topics() {
		fmt.Fprintf(text, "  %-12s %s\n", t.name, t.about)
	}
	text.WriteString("\nExit status: 0; 1 if anything failed; 2 for wrong usage. run passes on the program's own code.\n")
}

// schedulerNames fills indented lines.
func (app *App) schedulerNames() string {
	const width = 100
	lines := []string{" "}
	for _, s := range app.catalog {
		if len(lines[len(lines)-1])+len(s.Name) >= width {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + s.Name
	}
	return strings.Join(lines, "\n") + "\n"
}

func (app *App) describeForm(text *strings.Builder, f form) {
	fmt.Fprintf(text, "Usage:\n  experiment %-32s %s\n\nExamples:\n", f.synopsis, f.about)
	for example := range strings.SplitSeq(strings.TrimRight(examples, "\n"), "\n\n") {
		if strings.Contains(example, "experiment "+cmp.Or(f.name, "-")) {
			text.WriteString(example + "\n")
		}
	}
	text.WriteString("\nFlags, before or after the files:\n")
	flags := flag.NewFlagSet(f.name, flag.ContinueOnError)
	f.define(app, flags)
	flags.SetOutput(text)
	flags.PrintDefaults()
	if flags.Lookup("sched") != nil {
		text.WriteString("\nSchedulers, which `experiment help schedulers` explains:\n" + app.schedulerNames())
	}
}

func (app *App) describeSchedulers(text *strings.Builder) {
	text.WriteString("Schedulers, with their parameters (NAME+PARAM=VALUE):\n")
	for _, s := range app.catalog {
		describeScheduler(text, s)
	}
	text.WriteString("\nPlacement, for every scheduler that orders one function at a time:\n")
	describeParams(text, sched.PlacementParams())
	text.WriteString("\nCopies of blocks, for every scheduler:\n")
	describeParams(text, sched.CopyParams())
}

func (app *App) describeMetrics(text *strings.Builder) {
	text.WriteString("Metrics; with _pki after its name, a count is for 1000 instructions:\n")
	for _, c := range append(app.columns.Where((*result.Column).IsMetric), result.Gap) {
		fmt.Fprintf(text, "  %-24s %s\n", c.Name, c.Caption)
	}
}

func describeScheduler(text *strings.Builder, s sched.Scheduler) {
	fmt.Fprintf(text, "  %-10s %s\n", s.Name, s.Doc)
	if len(s.Aliases) > 0 {
		fmt.Fprintf(text, "%12salso named %s\n", "", strings.Join(s.Aliases, ", "))
	}
	if s.Temporal || s.UsesCPU {
		s.Params = s.AllParams()[:len(s.Params)+1] // with what it aims at
	}
	describeParams(text, s.Params)
}

func describeParams(text *strings.Builder, params []sched.Param) {
	for _, p := range params {
		fmt.Fprintf(text, "%12s+%s=%s: %s\n", "", p.Name, p.Default, p.Doc)
	}
}
