// Package spool keeps numbers in memory up to a bound, and in a temporary file beyond.
package spool

import (
	"fmt"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/num/kernel"
)

// Spool holds pages. Any number of goroutines may put them, and read them.
type Spool struct {
	mu   sync.Mutex
	room int64 // the bytes of memory that are left
	file atomicfile.Scratch
	end  int64 // of the file

	kept int64  // the bytes of the pages in memory
	slab []byte // what is left of the last
}

// New returns a spool that keeps at most so many bytes in memory.
func New(memory int64) *Spool { return &Spool{room: memory} }

// Close removes any file. The pages in it can then no longer be read.
func (s *Spool) Close() error { return s.file.Close() }

// Page is some numbers in a spool.
type Page[T float64 | int32] struct {
	values []T    // if they are in memory
	spool  *Spool // if they are not
	offset int64
	length int
}

// Put keeps a copy of some numbers.
func Put[T float64 | int32](s *Spool, values []T) (Page[T], error) {
	bytes := kernel.Bytes(values)
	if kept, fits := s.take(len(bytes)); fits {
		copy(kept, bytes)
		return Page[T]{values: kernel.Numbers[T](kept)}, nil
	}
	offset, err := s.write(bytes)
	if err != nil {
		return Page[T]{}, fmt.Errorf("cannot keep the rows in a temporary file: %w", err)
	}
	return Page[T]{spool: s, offset: offset, length: len(values)}, nil
}

// take returns memory for a page, if there is room. Once a spool has grown, that is part of a slab, since
// fresh memory in small pages costs more than the parsing of the numbers that it is to hold.
func (s *Spool) take(size int) (_ []byte, fits bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if int64(size) > s.room {
		return nil, false
	}
	const word, grown, largest = 8, 1 << 19, 32 << 20
	padded := kernel.RoundUp(size, word)
	if len(s.slab) < padded {
		length := padded
		if s.kept >= grown {
			length = max(int(min(largest, s.room)), padded)
		}
		s.slab = newSlab(length)
	}
	taken := s.slab[:size:size]
	s.slab = s.slab[padded:]
	s.kept += int64(size)
	s.room -= int64(size)
	return taken, true
}

func (s *Spool) write(bytes []byte) (offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file.File == nil {
		if s.file, err = atomicfile.NewScratch(); err != nil {
			return 0, err
		}
	}
	offset = s.end
	n, err := s.file.Write(bytes)
	s.end += int64(n)
	return offset, err
}

// Read returns the numbers, which must not be changed. If they are in the file, it reads them into the buffer, which it may grow.
func (p Page[T]) Read(buffer *[]T) ([]T, error) {
	if p.InMemory() {
		return p.values, nil
	}
	*buffer = slices.Grow((*buffer)[:0], p.length)[:p.length]
	if _, err := p.spool.file.ReadAt(kernel.Bytes(*buffer), p.offset); err != nil {
		return nil, fmt.Errorf("cannot read the rows back from a temporary file: %w", err)
	}
	return *buffer, nil
}

// InMemory reports whether the page is not in the file.
func (p Page[T]) InMemory() bool { return p.spool == nil }
