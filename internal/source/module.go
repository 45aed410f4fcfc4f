package source

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/tracesched/tracesched/internal/study/setting"
	"github.com/tracesched/tracesched/interp"
	"github.com/tracesched/tracesched/ir/wasm"
)

// Loading makes much garbage beside tables that are cheap to mark, so for a large
// module it pays to collect often. That setting is the whole process's, so they take turns.
const largeModuleBytes, gcPercentWhileLoading = 8 << 20, 30

var loadingLargeModule sync.Mutex

// loadModule keeps no trees, which are most of a large module's memory.
func loadModule(_ context.Context, f File, v setting.Values, inputs Inputs) (*Subject, error) {
	if info, err := f.stat(); err == nil && info.Size() > largeModuleBytes {
		loadingLargeModule.Lock()
		defer loadingLargeModule.Unlock()
		defer debug.SetGCPercent(debug.SetGCPercent(gcPercentWhileLoading))
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	source, err := wasm.Open(f.Name, r)
	if err != nil {
		return nil, err
	}
	compiled, err := interp.CompileDeferred(source, v.Commute, v.Frame)
	if err != nil {
		return nil, err
	}
	return newProgram(f, compiled, source.Outline, inputs)
}
