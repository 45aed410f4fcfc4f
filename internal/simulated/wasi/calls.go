package wasi

import (
	"maps"
	"slices"
)

type handler func(s *System, m memory, a arguments) error

const procExit = "proc_exit"

type call struct {
	params string
	run    handler
}

var calls = map[string]call{
	"args_get":          {"ii", func(s *System, m memory, a arguments) error { return m.putStrings(s.argv(), a[0], a[1]) }},
	"args_sizes_get":    {"ii", func(s *System, m memory, a arguments) error { return m.putSizes(s.argv(), a[0], a[1]) }},
	"environ_get":       {"ii", func(s *System, m memory, a arguments) error { return m.putStrings(s.Env, a[0], a[1]) }},
	"environ_sizes_get": {"ii", func(s *System, m memory, a arguments) error { return m.putSizes(s.Env, a[0], a[1]) }},

	procExit:      {"i", func(_ *System, _ memory, a arguments) error { return Exit(a[0]) }},
	"proc_raise":  {"i", always(errNotSupported)},
	"sched_yield": {"", always(nil)},

	"clock_res_get":  {"ii", clockResolution},
	"clock_time_get": {"iIi", (*System).clockTime},
	"poll_oneoff":    {"iiii", poll(0)},
	"random_get":     {"ii", (*System).randomBytes},

	"fd_read":             {"iiii", onDescriptor((*System).read)},
	"fd_write":            {"iiii", onDescriptor((*System).write)},
	"fd_close":            {"i", onDescriptor((*System).close)},
	"fd_renumber":         {"ii", onDescriptor((*System).renumber)},
	"fd_fdstat_get":       {"ii", onDescriptor(descriptorStatus)},
	"fd_fdstat_set_flags": {"ii", onDescriptor(setFlags)},
	"fd_filestat_get":     {"ii", fileStatus(asItIs)},
	"fd_prestat_get":      {"ii", onDescriptor(mountStatus)},
	"fd_prestat_dir_name": {"iii", onDescriptor(mountName)},

	"fd_advise":   {"iIIi", onNode(errIllegalSeek, answer(nil))},
	"fd_allocate": {"iII", onNode(errIllegalSeek, (*System).allocate)},
	"fd_pread":    {"iiiIi", onNode(errIllegalSeek, (*System).pread)},
	"fd_pwrite":   {"iiiIi", onNode(errIllegalSeek, (*System).pwrite)},
	"fd_seek":     {"iIii", onNode(errIllegalSeek, seek)},
	"fd_tell":     {"ii", onNode(errIllegalSeek, tell)},

	"fd_datasync":           {"i", onNode(errInvalid, answer(nil))},
	"fd_sync":               {"i", onNode(errInvalid, answer(nil))},
	"fd_filestat_set_size":  {"iI", onNode(errInvalid, (*System).truncate)},
	"fd_filestat_set_times": {"iIIi", onNode(errNotSupported, (*System).setFileTimes)},
	"fd_fdstat_set_rights":  {"iII", onDescriptor(answer(errNotSupported))},

	"fd_readdir":              {"iiiIi", onNode(errNotDirectory, readDirectory)},
	"path_create_directory":   {"iii", (*System).makeDirectory},
	"path_filestat_get":       {"iiiii", pathStatus(asItIs)},
	"path_filestat_set_times": {"iiiiIIi", (*System).setPathTimes},
	"path_link":               {"iiiiiii", (*System).link},
	"path_open":               {"iiiiiIIii", (*System).open},
	"path_readlink":           {"iiiiii", (*System).readLink},
	"path_remove_directory":   {"iii", (*System).removeDirectory},
	"path_rename":             {"iiiiii", (*System).rename},
	"path_symlink":            {"iiiii", (*System).makeLink},
	"path_unlink_file":        {"iii", (*System).unlink},

	"sock_accept":   {"iii", onDescriptor(answer(errNotSocket))},
	"sock_recv":     {"iiiiii", onDescriptor(answer(errNotSocket))},
	"sock_send":     {"iiiii", onDescriptor(answer(errNotSocket))},
	"sock_shutdown": {"ii", onDescriptor(answer(errNotSocket))},
}

func findCall(name string) call {
	if c, known := calls[name]; known {
		return c
	}
	return unstableCalls[name]
}

// Names returns the names of the calls of [Preview1], sorted.
func Names() []string { return slices.Sorted(maps.Keys(calls)) }

// Signature gives the types of a call, a letter a value: i for i32, I for i64.
func Signature(name string) (params, results string, ok bool) {
	c := findCall(name)
	if ok = c.run != nil; ok && name != procExit {
		results = "i"
	}
	return c.params, results, ok
}

// NeedsMemory reports whether a call means nothing to a guest without a memory.
func NeedsMemory(name string) bool { return name != procExit && findCall(name).params != "" }

func always(answer error) handler {
	return func(*System, memory, arguments) error { return answer }
}

func (s *System) argv() []string { return append([]string{programName}, s.Args...) }
