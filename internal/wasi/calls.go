package wasi

import (
	"maps"
	"slices"
)

type handler func(s *System, m memory, a arguments) error

const procExit = "proc_exit"

var calls = map[string]struct {
	params string
	run    handler
}{
	"args_get":          {"ii", func(s *System, m memory, a arguments) error { return m.putStrings(s.argv(), a[0], a[1]) }},
	"args_sizes_get":    {"ii", func(s *System, m memory, a arguments) error { return m.putSizes(s.argv(), a[0], a[1]) }},
	"environ_get":       {"ii", func(_ *System, m memory, a arguments) error { return m.putStrings(nil, a[0], a[1]) }},
	"environ_sizes_get": {"ii", func(_ *System, m memory, a arguments) error { return m.putSizes(nil, a[0], a[1]) }},

	procExit:      {"i", func(_ *System, _ memory, a arguments) error { return Exit(a[0]) }},
	"proc_raise":  {"i", always(errNotSupported)},
	"sched_yield": {"", always(nil)},

	"clock_res_get":  {"ii", clockResolution},
	"clock_time_get": {"iIi", (*System).clockTime},
	"poll_oneoff":    {"iiii", (*System).poll},
	"random_get":     {"ii", (*System).randomBytes},

	"fd_read":             {"iiii", (*System).read},
	"fd_write":            {"iiii", (*System).write},
	"fd_close":            {"i", (*System).close},
	"fd_fdstat_get":       {"ii", (*System).descriptorStatus},
	"fd_fdstat_set_flags": {"ii", (*System).setFlags},
	"fd_filestat_get":     {"ii", (*System).fileStatus},

	// This answer is how a guest learns that it has no directory.
	"fd_prestat_get":      {"ii", always(errBadDescriptor)},
	"fd_prestat_dir_name": {"iii", always(errBadDescriptor)},

	"fd_advise":   {"iIIi", refuse(errIllegalSeek)},
	"fd_allocate": {"iII", refuse(errIllegalSeek)},
	"fd_pread":    {"iiiIi", refuse(errIllegalSeek)},
	"fd_pwrite":   {"iiiIi", refuse(errIllegalSeek)},
	"fd_seek":     {"iIii", refuse(errIllegalSeek)},
	"fd_tell":     {"ii", refuse(errIllegalSeek)},

	"fd_datasync":           {"i", refuse(errInvalid)},
	"fd_sync":               {"i", refuse(errInvalid)},
	"fd_filestat_set_size":  {"iI", refuse(errInvalid)},
	"fd_filestat_set_times": {"iIIi", refuse(errNotSupported)},
	"fd_fdstat_set_rights":  {"iII", refuse(errNotSupported)},
	"fd_renumber":           {"ii", refuse(errNotSupported)},

	"fd_readdir":              {"iiiIi", refuse(errNotDirectory)},
	"path_create_directory":   {"iii", refuse(errNotDirectory)},
	"path_filestat_get":       {"iiiii", refuse(errNotDirectory)},
	"path_filestat_set_times": {"iiiiIIi", refuse(errNotDirectory)},
	"path_link":               {"iiiiiii", refuse(errNotDirectory)},
	"path_open":               {"iiiiiIIii", refuse(errNotDirectory)},
	"path_readlink":           {"iiiiii", refuse(errNotDirectory)},
	"path_remove_directory":   {"iii", refuse(errNotDirectory)},
	"path_rename":             {"iiiiii", refuse(errNotDirectory)},
	"path_symlink":            {"iiiii", func(s *System, _ memory, a arguments) error { return s.ifOpen(a[2], errNotDirectory) }},
	"path_unlink_file":        {"iii", refuse(errNotDirectory)},

	"sock_accept":   {"iii", refuse(errNotSocket)},
	"sock_recv":     {"iiiiii", refuse(errNotSocket)},
	"sock_send":     {"iiiii", refuse(errNotSocket)},
	"sock_shutdown": {"ii", refuse(errNotSocket)},
}

// Names returns the names of all calls, sorted.
func Names() []string { return slices.Sorted(maps.Keys(calls)) }

// Signature gives the types of a call, a letter a value: i for i32, I for i64.
func Signature(name string) (params, results string, ok bool) {
	c, ok := calls[name]
	if ok && name != procExit {
		results = "i"
	}
	return c.params, results, ok
}

// NeedsMemory reports whether a call means nothing to a guest without a memory.
func NeedsMemory(name string) bool { return name != procExit && calls[name].params != "" }

func always(answer error) handler {
	return func(*System, memory, arguments) error { return answer }
}

// refuse makes a call that a stream, its first argument, cannot serve.
func refuse(reason errno) handler {
	return func(s *System, _ memory, a arguments) error { return s.ifOpen(a[0], reason) }
}

func (s *System) argv() []string { return append([]string{programName}, s.Args...) }
