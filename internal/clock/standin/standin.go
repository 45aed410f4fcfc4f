// Package standin runs a command with other files in the places of some installed ones.
//
// The command gets a mount namespace of its own, in which each stand-in is bound over its target. So it
// sees the paths that it always sees, wherever the work is done: in the executable, a library or a child.
// Nothing outside that namespace changes. A helper, which is this very executable, binds the files and becomes the command.
package standin

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"sync"
)

// Files has a stand-in for each target. Both are absolute, and a target is no link.
type Files map[string]string

// HelperWord starts the arguments that the executable must hand to [Help].
const HelperWord = "stand-in"

// A request is what the helper is told.
type request struct {
	Files  Files
	Outer  string // the namespace that must stay as it is
	Pauses bool
	Path   string // of the command; empty for none
}

// Apply changes a command that has not started. If it pauses, it stops itself just before it becomes the program: see [AwaitPause].
func (f Files) Apply(command *exec.Cmd, pauses bool) {
	self, _ := os.Executable()                                             // Work has run it
	text, _ := json.Marshal(request{f, namespace(), pauses, command.Path}) // it holds only text
	command.Path, command.Args = self, append([]string{self, HelperWord, string(text)}, command.Args...)
	isolate(command)
}

func namespace() string {
	name, _ := os.Readlink("/proc/self/ns/mnt") // with no name, the helper refuses
	return name
}

// Work reports whether this system lets us have such a namespace. Many containers do not.
var Work = sync.OnceValue(func() bool {
	self, err := os.Executable()
	probe := exec.CommandContext(context.Background(), self)
	probe.Path = ""
	Files{self: self}.Apply(probe, false)
	return err == nil && probe.Run() == nil
})
