package input

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/regress/regress/internal/base/atomicfile"
)

// stream is an input that cannot seek. Until the last pass it records what it
// reads: the head in memory, and the rest in a temporary file.
type stream struct {
	mu      sync.Mutex
	r       io.Reader
	ended   bool // a terminal must not be asked again
	head    []byte
	spool   atomicfile.Scratch
	spooled int64
	lost    bool // some bytes were not recorded
}

const (
	streamHead = 16 << 20
	// shortStream is recorded even in the last pass, so that it reads just as a file does.
	shortStream = 2 << 20
)

func (s *stream) Size() int64 { return -1 }

func (s *stream) Spent() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lost
}

// Rewind returns a reader with a place of its own, so that one pass may run within another.
func (s *stream) Rewind(last bool) io.Reader { return &replay{stream: s, last: last} }

// replay reads what a stream has recorded, and then the rest.
type replay struct {
	stream *stream
	offset int64
	last   bool // it records the stream only while that is short
}

func (r *replay) Read(p []byte) (n int, err error) {
	s := r.stream
	s.mu.Lock()
	defer s.mu.Unlock()
	if recorded := int64(len(s.head)) + s.spooled; r.offset < recorded {
		n, err = s.ReadAt(p[:min(int64(len(p)), recorded-r.offset)], r.offset)
	} else {
		n, err = r.readOn(p)
	}
	r.offset += int64(n)
	return n, err
}

// readOn returns bytes that no pass has read yet.
func (r *replay) readOn(p []byte) (n int, err error) {
	s := r.stream
	if s.ended {
		return 0, io.EOF
	}
	n, err = s.r.Read(p)
	s.ended = errors.Is(err, io.EOF)
	if r.last && (s.lost || s.spool.File != nil || len(s.head)+n > shortStream) {
		s.lost = s.lost || n > 0
	} else if _, failure := s.Write(p[:n]); failure != nil {
		return n, failure
	}
	return n, err
}

// Write records bytes for later passes.
func (s *stream) Write(p []byte) (n int, err error) {
	if s.spool.File == nil && len(s.head)+len(p) <= streamHead {
		s.head = append(s.head, p...)
		return len(p), nil
	}
	if s.spool.File == nil {
		s.spool, err = atomicfile.NewScratch()
	}
	if err == nil {
		n, err = s.spool.Write(p)
		s.spooled += int64(n)
	}
	if err != nil {
		err = fmt.Errorf("keeping a copy for a second pass: %w; read from a file, or set TMPDIR to a folder with room", err)
	}
	return n, err
}

// ReadAt reads what has been recorded.
func (s *stream) ReadAt(p []byte, offset int64) (int, error) {
	n := copy(p, s.head[min(offset, int64(len(s.head))):])
	if n == len(p) {
		return n, nil
	}
	m, err := s.spool.ReadAt(p[n:], offset+int64(n-len(s.head)))
	return n + m, err
}

func (s *stream) Close() error { return s.spool.Close() }
