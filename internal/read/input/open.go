package input

import (
	"errors"
	"io"

	"github.com/regress/regress/internal/read/layout"
)

// FromPath returns the opener of a file.
func FromPath(path string) Opener {
	return Opener{Name: path, Open: func(job *Job, known *layout.Layout) (Part, error) {
		bytes, err := openFile(path, job)
		if err != nil {
			return nil, err
		}
		return openBytes(path, bytes, job, known)
	}}
}

// FromReader returns the opener of what a reader has left. The caller closes the reader.
func FromReader(name string, r io.Reader) Opener {
	return Opener{Name: name, Open: func(job *Job, _ *layout.Layout) (Part, error) {
		bytes, err := bytesOf(r, job)
		if err != nil {
			return nil, err
		}
		return openBytes(name, bytes, job, &layout.Layout{})
	}}
}

// openBytes opens bytes that belong to the part from then on.
func openBytes(name string, bytes rewinder, job *Job, known *layout.Layout) (Part, error) {
	in := File{Name: name, Job: job, bytes: bytes, spools: &closers{bytes}, layout: known}
	part, err := in.Open()
	if err != nil {
		return nil, errors.Join(err, in.spools.Close())
	}
	return FilePart{part, in}, nil
}

// FilePart is a part that owns its file.
type FilePart struct {
	Part
	in File
}

// Close releases the part and its file.
func (p FilePart) Close() error { return errors.Join(p.Part.Close(), p.in.spools.Close()) }

// Spent reports whether bytes have been read that cannot be read again.
func (p FilePart) Spent() bool { return p.in.bytes.Spent() }

// Reopen returns a part that takes over the file, and finds its layout afresh.
func (p FilePart) Reopen() (Part, error) {
	*p.in.layout = layout.Layout{}
	part, err := p.in.Open()
	if err != nil {
		return nil, err
	}
	return FilePart{part, p.in}, p.Part.Close()
}

type closers []io.Closer

func (c *closers) Close() (err error) {
	for _, closer := range *c {
		err = errors.Join(err, closer.Close())
	}
	return err
}
