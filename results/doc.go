// Package results holds what the current code measures. Its tests fail when a
// file here, or a command's output quoted in the docs, is stale; go generate
// rewrites them all.
package results

//go:generate go test . -update
