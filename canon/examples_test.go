package canon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tracesched/tracesched/canon"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir"
	"github.com/tracesched/tracesched/ir/frame"
	"github.com/tracesched/tracesched/sched"
)

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

// run returns the program, and its counts, once it has given the wanted output.
func run(t *testing.T, source *ir.Program, commute canon.Commute, want string) (*interp.Program, *interp.Result) {
	t.Helper()
	p, err := interp.Compile(source, commute, frame.Default())
	require.NoError(t, err)
	var output strings.Builder
	result, err := p.Run(t.Context(), interp.Config{Stdout: &output})
	require.NoError(t, err)
	assert.Equal(t, want, output.String())
	return p, result
}

func TestExamplesGiveTheirOutputAtEveryStage(t *testing.T) {
	for _, name := range []string{"order", "ninety"} {
		source, want := parse(t, testdata(t, name+".ir")), testdata(t, name+".out")
		for _, commute := range commutes {
			p, result := run(t, source, commute, want)
			stages := map[string]*ir.Program{
				"tree": source, "linear": p.Linear(),
				"blocks": p.Linear().MapProcs(func(_ int, proc *ir.Proc) []ir.Stm { return canon.BasicBlocks(proc).Statements() }),
			}
			for _, scheduler := range sched.Builtin() {
				if scheduler.Name == "file" || scheduler.Name == "command" {
					continue // their orders come from elsewhere
				}
				spec, err := scheduler.With()
				require.NoError(t, err)
				layout, err := spec.Layout(sched.ProgramInput{Program: p.CFG(), Profile: result.Profile})
				require.NoError(t, err)
				stages["traces-"+scheduler.Name] = p.TracesOf(p.CFG(), layout, spec.Training(result.Profile))
			}
			for stageName, stage := range stages {
				t.Run(name+"/"+commute.String()+"/"+stageName, func(t *testing.T) {
					var output strings.Builder
					_, err := p.Evaluate(t.Context(), stage, interp.Config{Stdout: &output})
					require.NoError(t, err)
					assert.Equal(t, want, output.String())
					run(t, parse(t, printed(t, stage)), commute, want)
				})
			}
		}
	}
}

func TestLectureFragments(t *testing.T) {
	assert.Equal(t, "MOVE(k, BINOP(MINUS, k, 2)) MOVE(t1, CALL(NAME area, link, r)) MOVE(w, BINOP(PLUS, k, t1))",
		brief(linear(t, testdata(t, "lecture.ir"), canon.Precise).Body))
	assert.Len(t, linear(t, testdata(t, "lecture.ir"), canon.Book).Body, 4, "the book's test also saves k")
	assert.Equal(t, "MOVE(t1, CALL(NAME width, link, p)) MOVE(t2, CALL(NAME height, link, q)) MOVE(rv, CALL(NAME max, link, t1, t2))",
		brief(linear(t, testdata(t, "lecture-calls.ir"), canon.Precise).Body))
	assert.Equal(t, "# trace 0 LABEL entry MOVE(x, -1) CJUMP(GT, x, y, Lt, L1) LABEL L1 # added: neither target comes next JUMP(NAME L’f) LABEL exit",
		brief(scheduled(blocks(t, testdata(t, "lecture-fixup.ir")), oneTrace(0, 1), nil)))
}

func TestTheDumpOfAFragmentThatDoesNothingRunsAgain(t *testing.T) {
	run(t, parse(t, printed(t, canon.Linearize(parse(t, "EXP(1)"), canon.Precise))), canon.Precise, "")
}
