package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/regress/regress/internal/base/atomicfile"
)

// input is bytes that can be read from their start more than once.
type input interface {
	io.Closer
	// rewind returns a reader at the first byte. A call may follow the last one only if the input is not spent.
	rewind(last bool) io.Reader
	// size estimates the number of bytes. It is −1 for a stream.
	size() int64
	// spent reports whether bytes have been read that cannot be read again.
	spent() bool
}

var errChanged = errors.New("the file changed while it was being read; try again once it is whole")

func openFile(path string, j *job) (input, error) {
	f, err := await(j.ctx, func() (*os.File, error) { return os.Open(path) }) // a named pipe waits for its writer
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", path, failure.Err)
		}
		return nil, err
	}
	in, err := inputOf(f, j)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return owned{in, f}, nil
}

// owned is an input whose file is closed with it.
type owned struct {
	input
	file *os.File
}

func (o owned) Close() error { return errors.Join(o.input.Close(), o.file.Close()) }

// inputOf returns the rest of r, which stays the caller's to close.
func inputOf(r io.Reader, j *job) (input, error) {
	piped := &stream{r: &stalling{r: r, job: j}}
	seekable, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return piped, nil
	}
	var at io.ReaderAt = stallingAt{seekable, j}
	switch r.(type) {
	case *os.File, *bytes.Reader, *strings.Reader: // which do not stall if they can seek
		at = seekable
	}
	return await(j.ctx, func() (input, error) {
		from, err := seekable.Seek(0, io.SeekCurrent)
		to, endErr := seekable.Seek(0, io.SeekEnd)
		if err == nil && endErr == nil && to > from {
			return section{io.NewSectionReader(measured{at}, from, to-from)}, nil
		}
		return piped, nil
	})
}

// measured is bytes that are read only within the size that they once had.
type measured struct{ io.ReaderAt }

func (m measured) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.ReaderAt.ReadAt(p, offset)
	if n < len(p) && errors.Is(err, io.EOF) {
		return n, errChanged
	}
	return n, err
}

// section is an input that can seek.
type section struct{ *io.SectionReader }

func (s section) rewind(bool) io.Reader { return io.NewSectionReader(s, 0, s.Size()) }
func (s section) size() int64           { return s.Size() }
func (section) spent() bool             { return false }
func (section) Close() error            { return nil }

// filtered is an input seen through a reader, which each pass makes anew.
type filtered struct {
	input
	wrap func(io.Reader) (io.Reader, error)
}

func (f filtered) rewind(last bool) io.Reader {
	r, err := f.wrap(f.input.rewind(last))
	if err != nil {
		return failing{err}
	}
	return r
}

func (f filtered) size() int64 {
	const usualRatio = 3 // of compression
	return max(usualRatio*f.input.size(), -1)
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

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

func (s *stream) size() int64 { return -1 }
func (s *stream) spent() bool { return s.lost }

// lastPass records a stream only while it is short.
type lastPass struct{ *stream }

func (l lastPass) Write(p []byte) (int, error) {
	if l.lost || l.spool.File != nil || len(l.head)+len(p) > shortStream {
		l.lost = true
		return len(p), nil
	}
	return l.stream.Write(p)
}

func (s *stream) rewind(last bool) io.Reader {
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
