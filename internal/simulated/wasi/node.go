package wasi

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// The types of file. WASI has none for a pipe.
const (
	typeUnknown   = 0
	typeDirectory = 3
	typeFile      = 4
	typeLink      = 7
)

// A node is a file, a directory or a symbolic link.
type node struct {
	kind               byte
	inode              uint64
	links, opened      int
	accessed, modified uint64

	entries map[string]*node
	listing []entry // of entries, until they change
	parent  *node   // of a directory; a root is its own

	target string // of a link

	// A file's bytes are those at path in its source until it is changed, and then data.
	source fs.FS
	path   string
	size   uint64
	data   []byte
}

type entry struct {
	name string
	*node
}

// Limits of the file system.
const (
	maxName, maxPath = 255, 4096
	maxFileBytes     = 1 << 40
	// entryBytes is what a new name counts toward the limit on memory.
	entryBytes = 512
)

func (s *System) newNode(kind byte, time uint64) *node {
	s.inodes++
	n := &node{kind: kind, inode: streams + s.inodes, accessed: time, modified: time}
	if kind == typeDirectory {
		n.entries, n.parent = map[string]*node{}, n
	}
	return n
}

// Mount shows the guest a tree of files under a name. The tree is only ever read, and
// none of its links is followed. Devices, pipes and sockets are left out.
func (s *System) Mount(name string, tree fs.FS) error {
	root := s.newNode(typeDirectory, epoch)
	root.links = 1
	folders := map[string]*node{".": root}
	err := fs.WalkDir(tree, ".", func(at string, d fs.DirEntry, err error) error {
		if err != nil || at == "." {
			return err
		}
		var n *node
		switch d.Type() {
		case fs.ModeDir:
			n = s.newNode(typeDirectory, epoch)
			folders[at] = n
		case fs.ModeSymlink:
			n = s.newNode(typeLink, epoch)
			n.target, err = fs.ReadLink(tree, at)
			n.size = uint64(len(n.target))
		case 0:
			info, err := d.Info()
			if err != nil {
				return err
			}
			n = s.newNode(typeFile, epoch)
			n.source, n.path, n.size = tree, at, uint64(info.Size())
		default:
			return nil
		}
		folders[path.Dir(at)].add(d.Name(), n, epoch)
		return err
	})
	if err == nil {
		_, err = s.install(&descriptor{node: root, mountedAs: name, canRead: true})
	}
	return err
}

func (dir *node) add(name string, n *node, now uint64) {
	dir.entries[name], dir.listing, dir.modified = n, nil, now
	if n.links++; n.kind == typeDirectory {
		n.parent = dir
	}
}

func (s *System) remove(dir *node, name string) {
	n := dir.entries[name]
	delete(dir.entries, name)
	dir.listing, dir.modified = nil, s.realNow()
	n.links--
	if s.freeIfUnused(n); s.newEntries > 0 {
		s.newEntries--
		s.release(entryBytes)
	}
}

func (s *System) freeIfUnused(n *node) {
	if n.links == 0 && n.opened == 0 {
		s.release(uint64(len(n.data)))
		n.data = nil
	}
}

func (s *System) claim(bytes uint64) error {
	if s.Claim == nil {
		return nil
	}
	return s.Claim(int64(bytes))
}

func (s *System) release(bytes uint64) { _ = s.claim(-bytes) } // giving back cannot fail

// list returns the entries in the order of their bytes, after the directory itself and its parent.
func (dir *node) list() []entry {
	if dir.listing == nil {
		dir.listing = []entry{{".", dir}, {"..", dir.parent}}
		for _, name := range slices.Sorted(maps.Keys(dir.entries)) {
			dir.listing = append(dir.listing, entry{name, dir.entries[name]})
		}
	}
	return dir.listing
}

func (s *System) readAt(n *node, buffer []byte, offset uint64) (int, error) {
	if offset >= n.size {
		return 0, nil
	}
	buffer = buffer[:min(uint64(len(buffer)), n.size-offset)]
	if n.source == nil {
		return copy(buffer, n.data[offset:]), nil
	}
	if s.reading != n {
		s.Close()
		file, err := n.source.Open(n.path)
		if err != nil {
			return 0, err
		}
		s.reading, s.reader = n, file
	}
	reader, ok := s.reader.(io.ReaderAt)
	if !ok {
		return 0, fmt.Errorf("%s: the file system's files must be io.ReaderAt", n.path)
	}
	if read, err := reader.ReadAt(buffer, int64(offset)); read < len(buffer) {
		return 0, fmt.Errorf("%s: cannot read the file as it was when the run began: %v", n.path, err)
	}
	return len(buffer), nil
}

// Close lets go of the host's file that was read last.
func (s *System) Close() {
	if s.reader != nil {
		s.reader.Close()
	}
	s.reading, s.reader = nil, nil
}

// resize makes a file the run's own, and gives it that size.
func (s *System) resize(n *node, size uint64) error {
	if size > maxFileBytes {
		return errFileTooBig
	}
	had := uint64(len(n.data))
	if err := s.claim(size - had); err != nil {
		return err
	}
	if size > had {
		n.data = append(n.data, make([]byte, size-had)...)
	} else if n.data = n.data[:size]; size < uint64(cap(n.data))/2 {
		n.data = slices.Clone(n.data)
	}
	if n.source != nil {
		if _, err := s.readAt(n, n.data, 0); err != nil {
			return err
		}
	}
	n.source, n.size, n.modified = nil, size, s.realNow()
	return nil
}

func (s *System) writeAt(n *node, buffer []byte, offset uint64) (int, error) {
	if len(buffer) == 0 {
		return 0, nil
	}
	if err := s.resize(n, max(n.size, offset+uint64(len(buffer)))); err != nil {
		return 0, err
	}
	return copy(n.data[offset:], buffer), nil
}
