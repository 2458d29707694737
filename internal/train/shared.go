package train

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"sync"

	"spectrad/internal/train/dataset"
)

// maxShared bounds the numbers that one fold keeps for the next output, to 256 MB. Beyond it, each output works them out anew.
const maxShared = 32 << 20

// shared keeps, from one output's fit of a fold to the next one's, what does not depend on the response. The fits come one after
// the other, and each may use it from many goroutines. A nil one keeps nothing.
type shared struct {
	mu      sync.Mutex
	results map[any]any
	size    int
}

func newShared() *shared { return &shared{results: map[any]any{}} }

// share returns what an earlier call with the same key has made, or else makes it. Nobody may change it.
// The key must hold all that it depends on. size is about how many numbers it has.
func share[T any](s *shared, key any, size int, create func() (T, error)) (T, error) {
	if s == nil {
		return create()
	}
	s.mu.Lock()
	kept, found := s.results[key].(T)
	s.mu.Unlock()
	if found {
		return kept, nil
	}
	made, err := create()
	s.mu.Lock()
	defer s.mu.Unlock()
	// What is refused counts too, so that no later key holds on to it.
	s.size += size
	if err == nil && s.size <= maxShared {
		s.results[key] = made
	}
	return made, err
}

// rowsKey stands for a set's rows and their columns, whatever its response.
type rowsKey struct {
	rows, width, channels int
	digest                uint64
}

var digestSeed = maphash.MakeSeed()

// keyOf also covers lists of places among the rows, such as folds.
func (s *shared) keyOf(d *dataset.Set, places ...[]int) rowsKey {
	if s == nil {
		return rowsKey{}
	}
	var digest maphash.Hash
	digest.SetSeed(digestSeed)
	var row []byte
	for i := range d.Rows() {
		row = row[:0]
		for _, v := range d.X.RawRowView(i) {
			row = binary.LittleEndian.AppendUint64(row, math.Float64bits(v))
		}
		digest.Write(row)
	}
	fmt.Fprint(&digest, d.Quantity, places)
	return rowsKey{rows: d.Rows(), width: d.Width(), channels: d.Axis.Len(), digest: digest.Sum64()}
}
