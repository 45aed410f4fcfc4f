package cost

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/files/bytesize"
)

// Geometry is the shape of a set-associative cache.
type Geometry struct {
	Size int // bytes
	Ways int
	Line int // bytes
}

// The limits keep a simulator's memory, and its time for one miss, small.
const (
	maxCacheLines = 1 << 22
	maxWays       = 1 << 12
)

// ParseGeometry reads SIZE:WAYS:LINE, such as 32K:8:64.
func ParseGeometry(text string) (Geometry, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return Geometry{}, fmt.Errorf("cache %q: want SIZE:WAYS:LINE, such as 32K:8:64", text)
	}
	size, sizeErr := bytesize.Parse(parts[0])
	ways, waysErr := strconv.Atoi(strings.TrimSpace(parts[1]))
	line, lineErr := bytesize.Parse(parts[2])
	if sizeErr != nil || waysErr != nil || lineErr != nil {
		return Geometry{}, fmt.Errorf("cache %q: size, ways and line must be whole numbers, such as 32K:8:64", text)
	}
	g := Geometry{Size: int(size), Ways: ways, Line: int(line)}
	return g, g.Check()
}

// Check reports why no cache has this shape.
func (g Geometry) Check() error {
	switch {
	case g.Line < 4 || g.Line&(g.Line-1) != 0:
		return fmt.Errorf("cache %s: the line size must be a power of two, and at least 4", g)
	case g.Ways < 1 || g.Ways > maxWays:
		return fmt.Errorf("cache %s: the ways must be between 1 and %d", g, maxWays)
	case g.Size < g.Line || g.Size%g.Line != 0 || g.Size/g.Line%g.Ways != 0:
		return fmt.Errorf("cache %s: the size must be a positive multiple of ways times line size", g)
	case g.Size/g.Line > maxCacheLines:
		return fmt.Errorf("cache %s: it has more than %d lines", g, maxCacheLines)
	}
	return nil
}

// Sets returns the number of sets.
func (g Geometry) Sets() int { return g.Size / g.Line / g.Ways }

// String returns the form that [ParseGeometry] reads.
func (g Geometry) String() string {
	return fmt.Sprintf("%s:%d:%d", bytesize.Format(int64(g.Size)), g.Ways, g.Line)
}
