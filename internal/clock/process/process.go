// Package process runs commands for their output. A failure's error has the end of its standard error.
package process

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
)

// Output runs a program, and returns its standard output.
func Output(ctx context.Context, program string, args ...string) (string, error) {
	return Run(exec.CommandContext(ctx, program, args...))
}

// Run is [Output] for a command that needs more than arguments.
func Run(command *exec.Cmd) (string, error) {
	outcome := Capture(command)
	return outcome(command.Run())
}

// Capture is [Run] for a caller that starts the command itself, and then gives outcome the result of Wait.
func Capture(command *exec.Cmd) (outcome func(exit error) (string, error)) {
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	return func(exit error) (string, error) {
		if exit != nil {
			return "", fmt.Errorf("%.300s: %w\n%s", command, exit, Tail(stderr.String()))
		}
		return stdout.String(), nil
	}
}

var lastLines = regexp.MustCompile(`(?:.*\n?){0,30}$`)

// Tail returns as much of the end of a command's messages as suits an error.
func Tail(messages string) string {
	return strings.TrimSpace(lastLines.FindString(messages[max(0, len(messages)-4000):]))
}
