package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/regress/regress/internal/base/atomicfile"
)

// stream is an input that cannot seek. Until the last pass it records what it
// reads: the head in memory, and the rest in a temporary file.
type stream struct {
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

func (s *stream) Spent() bool { return s.lost }

// lastPass records a stream only while it is short.
type lastPass struct{ *stream }

func (l lastPass) Write(p []byte) (int, error) {
	if l.lost || l.spool.File != nil || len(l.head)+len(p) > shortStream {
		l.lost = true
		return len(p), nil
	}
	return l.stream.Write(p)
}

func (s *stream) Rewind(last bool) io.Reader {
	rest := io.TeeReader(s, s)
	if last {
		rest = io.TeeReader(s, lastPass{s})
	}
	if s.spool.File != nil {
		rest = io.MultiReader(io.NewSectionReader(s.spool, 0, s.spooled), rest)
	}
	return io.MultiReader(bytes.NewReader(s.head), rest)
}

// Read returns bytes that no pass has read yet.
func (s *stream) Read(p []byte) (n int, err error) {
	if s.ended {
		return 0, io.EOF
	}
	n, err = s.r.Read(p)
	s.ended = errors.Is(err, io.EOF)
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
