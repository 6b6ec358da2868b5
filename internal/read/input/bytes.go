package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/regress/regress/internal/read/delimited"
)

// rewinder is bytes that can be read from their start more than once.
type rewinder interface {
	delimited.Bytes
	io.Closer
}

// ErrChanged is a file that is not what it was earlier in the job.
var ErrChanged = errors.New("the file changed while it was being read; try again once it is whole")

func openFile(path string, j *Job) (owned, error) {
	f, err := await(j.ctx, func() (*os.File, error) { return os.Open(path) }) // a named pipe waits for its writer
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", path, failure.Err)
		}
		return owned{}, err
	}
	in, err := bytesOf(f, j)
	if err != nil {
		return owned{}, errors.Join(err, f.Close())
	}
	return owned{in, f}, nil
}

// owned is an input whose file is closed with it.
type owned struct {
	rewinder
	file *os.File
}

func (o owned) Close() error { return errors.Join(o.rewinder.Close(), o.file.Close()) }

// bytesOf returns the rest of r, which stays the caller's to close.
func bytesOf(r io.Reader, j *Job) (rewinder, error) {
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
	return await(j.ctx, func() (rewinder, error) {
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
		return n, ErrChanged
	}
	return n, err
}

// section is an input that can seek.
type section struct{ *io.SectionReader }

func (s section) Rewind(bool) io.Reader { return io.NewSectionReader(s, 0, s.Size()) }

func (section) Spent() bool  { return false }
func (section) Close() error { return nil }

// filtered is an input seen through a reader, which each pass makes anew.
type filtered struct {
	rewinder
	wrap func(io.Reader) (io.Reader, error)
}

func (f filtered) Rewind(last bool) io.Reader {
	r, err := f.wrap(f.rewinder.Rewind(last))
	if err != nil {
		return failing{err}
	}
	return r
}

func (f filtered) Size() int64 {
	const usualRatio = 3 // of compression
	return max(usualRatio*f.rewinder.Size(), -1)
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
