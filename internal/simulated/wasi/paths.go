package wasi

import "cmp"

// follows reads the flags of a lookup.
func follows(flags uint64) bool { return flags&1 != 0 }

// The flags of path_open.
const (
	openCreate = 1 << iota
	openDirectory
	openExclusive
	openTruncate
)

func (s *System) open(m memory, a arguments) error {
	flags, rights, fdAt := a[4], a[5], a[8]
	isExclusive := flags&(openCreate|openExclusive) == openCreate|openExclusive
	p, err := s.resolve(m, a[0], a[2], a[3], follows(a[1]) && !isExclusive)
	d := &descriptor{node: p.node, canRead: rights&rightRead != 0 || rights&rightWrite == 0, canWrite: rights&rightWrite != 0, flags: uint16(a[7])}
	switch {
	case err != nil:
		return err
	case !m.has(fdAt, 4):
		return errFault
	case flags&(openCreate|openDirectory) == openCreate|openDirectory:
		return errInvalid
	case p.node == nil && flags&openCreate == 0:
		return errNoEntry
	case p.node == nil && p.wantsDirectory:
		return errIsDirectory
	case p.node == nil:
		d.node = s.newNode(typeFile, s.realNow())
		err = s.enter(p, d.node)
	case isExclusive:
		return errExists
	case p.kind != typeDirectory && flags&openDirectory != 0:
		return errNotDirectory
	case p.kind == typeLink:
		return errLoop
	case p.kind == typeDirectory && (d.canWrite || flags&(openCreate|openTruncate) != 0):
		return errIsDirectory
	case flags&openTruncate != 0:
		err = s.resize(p.node, 0)
	}
	if err != nil {
		return err
	}
	fd, err := s.install(d)
	if err == nil {
		le.PutUint32(m[fdAt:], uint32(fd))
	}
	return err
}

// enter gives a node a name that must be free.
func (s *System) enter(p place, n *node) error {
	if p.node != nil {
		return errExists
	} else if p.dir.links == 0 || p.wantsDirectory && n.kind != typeDirectory {
		return errNoEntry
	}
	if err := s.claim(entryBytes); err != nil {
		return err
	}
	p.dir.add(p.name, n, s.realNow())
	s.newEntries++
	return nil
}

func (s *System) makeDirectory(m memory, a arguments) error {
	p, err := s.resolve(m, a[0], a[1], a[2], false)
	if err != nil {
		return err
	}
	return s.enter(p, s.newNode(typeDirectory, s.realNow()))
}

func (s *System) removeDirectory(m memory, a arguments) error {
	p, err := s.find(m, a[0], a[1], a[2], false)
	switch {
	case err != nil:
		return err
	case p.kind != typeDirectory:
		return errNotDirectory
	case p.isDots():
		return errInvalid
	case len(p.entries) > 0:
		return errNotEmpty
	}
	s.remove(p.dir, p.name)
	return nil
}

func (s *System) unlink(m memory, a arguments) error {
	p, err := s.find(m, a[0], a[1], a[2], false)
	if err != nil {
		return err
	} else if p.kind == typeDirectory {
		return errIsDirectory
	}
	s.remove(p.dir, p.name)
	return nil
}

func (s *System) rename(m memory, a arguments) error {
	from, fromErr := s.resolve(m, a[0], a[1], a[2], false)
	to, toErr := s.resolve(m, a[3], a[4], a[5], false)
	switch err := cmp.Or(fromErr, toErr); {
	case err != nil:
		return err
	case from.node == nil || to.dir.links == 0:
		return errNoEntry
	case from.isDots() || to.isDots() || from.holds(to.dir):
		return errInvalid
	case from.node == to.node:
		return nil
	case to.node != nil && to.holds(from.dir):
		return errNotEmpty
	case to.node == nil && to.wantsDirectory && from.kind != typeDirectory, to.node != nil && from.kind == typeDirectory && to.kind != typeDirectory:
		return errNotDirectory
	case to.node == nil:
	case from.kind != typeDirectory && to.kind == typeDirectory:
		return errIsDirectory
	case len(to.entries) > 0:
		return errNotEmpty
	default:
		s.remove(to.dir, to.name)
	}
	to.node = nil
	err := s.enter(to, from.node)
	if err == nil {
		s.remove(from.dir, from.name)
	}
	return err
}

// holds reports whether a directory is n or lies within it.
func (n *node) holds(dir *node) bool {
	for len(n.entries) > 0 && dir != n && dir.parent != dir {
		dir = dir.parent
	}
	return dir == n
}

func (s *System) link(m memory, a arguments) error {
	from, fromErr := s.find(m, a[0], a[2], a[3], follows(a[1]))
	to, toErr := s.resolve(m, a[4], a[5], a[6], false)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	} else if from.kind == typeDirectory && to.node == nil {
		return errNotPermitted
	}
	return s.enter(to, from.node)
}

func (s *System) makeLink(m memory, a arguments) error {
	p, placeErr := s.resolve(m, a[2], a[3], a[4], false)
	target, targetErr := m.path(a[0], a[1])
	if err := cmp.Or(placeErr, targetErr); err != nil {
		return err
	}
	n := s.newNode(typeLink, s.realNow())
	n.target = target
	if err := s.enter(p, n); err != nil {
		return err
	}
	return s.resize(n, uint64(len(target))) // so that the text counts toward the limit
}

func (s *System) readLink(m memory, a arguments) error {
	bufferAt, room, usedAt := a[3], a[4], a[5]
	p, err := s.find(m, a[0], a[1], a[2], false)
	switch {
	case err != nil:
		return err
	case p.kind != typeLink:
		return errInvalid
	case !m.has(bufferAt, room) || !m.has(usedAt, 4):
		return errFault
	}
	le.PutUint32(m[usedAt:], uint32(copy(m[bufferAt:][:room], p.target)))
	return nil
}

func pathStatus(form statusForm) handler {
	return func(s *System, m memory, a arguments) error {
		p, err := s.find(m, a[0], a[2], a[3], follows(a[1]))
		if err != nil {
			return err
		}
		return m.put(a[4], form(p.status()))
	}
}

func (s *System) setPathTimes(m memory, a arguments) error {
	p, err := s.find(m, a[0], a[2], a[3], follows(a[1]))
	if err != nil {
		return err
	}
	return s.setTimes(p.node, a[4], a[5], a[6])
}
