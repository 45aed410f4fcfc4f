package wasi

import (
	"slices"
	"strings"
)

// A place is a name in a directory, and what has that name, if anything.
type place struct {
	dir  *node
	name string // "." or ".." if the path ends so
	*node
	wantsDirectory bool // the path ends in a slash
}

const maxLinksFollowed = 40

func (m memory) path(at, length uint64) (string, error) {
	switch {
	case !m.has(at, length):
		return "", errFault
	case length >= maxPath:
		return "", errNameTooLong
	case length == 0:
		return "", errNoEntry
	case slices.Contains(m[at:at+length], 0):
		return "", errInvalid
	}
	return string(m[at : at+length]), nil
}

// resolve follows a path from an open directory. It walks nodes in memory alone, and
// refuses to go above that directory, so neither ".." nor a link can reach the host.
func (s *System) resolve(m memory, fd, pathAt, length uint64, followsLast bool) (p place, err error) {
	start := s.descriptor(fd)
	if start == nil {
		return p, errBadDescriptor
	} else if start.node == nil || start.kind != typeDirectory {
		return p, errNotDirectory
	}
	path, err := m.path(pathAt, length)
	if err != nil {
		return p, err
	}
	p.dir = start.node
	for followed := 0; ; {
		if strings.HasPrefix(path, "/") {
			return p, errNotPermitted
		}
		name, rest, hasSlash := strings.Cut(path, "/")
		rest = strings.TrimLeft(rest, "/")
		switch p.name, p.node, p.wantsDirectory = name, p.dir.entries[name], hasSlash; {
		case len(name) > maxName:
			return p, errNameTooLong
		case name == ".":
			p.node = p.dir
		case name == ".." && p.dir == start.node:
			return p, errNotPermitted
		case name == "..":
			p.node = p.dir.parent
		}
		switch {
		case p.node != nil && p.kind == typeLink && (hasSlash || followsLast):
			if followed++; followed > maxLinksFollowed {
				return p, errLoop
			}
			path = p.target + path[len(name):]
		case p.node != nil && p.kind != typeDirectory && hasSlash:
			return p, errNotDirectory
		case rest == "":
			return p, nil
		case p.node == nil:
			return p, errNoEntry
		default:
			p.dir, path = p.node, rest
		}
	}
}

// find is resolve for what must exist.
func (s *System) find(m memory, fd, pathAt, length uint64, followsLast bool) (place, error) {
	p, err := s.resolve(m, fd, pathAt, length, followsLast)
	if err == nil && p.node == nil {
		err = errNoEntry
	}
	return p, err
}

func (p place) isDots() bool { return p.name == "." || p.name == ".." }
