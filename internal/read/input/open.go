package input

import (
	"errors"
	"io"

	"github.com/regress/regress/internal/read/layout"
)

// FromPath returns the opener of a file, or of what [List] finds that the path stands for.
func FromPath(path string) Opener {
	opener := fromFile(path, "")
	opener.Path = path
	return opener
}

// fromFile returns the opener of a file. If that is an archive, a pattern may pick some of its entries.
func fromFile(path, wanted string) Opener {
	return Opener{Name: path, Open: func(job *Job, known *layout.Layout) (Part, error) {
		bytes, err := openFile(path, job)
		if err != nil {
			return nil, err
		}
		in := File{Name: path, Job: job, bytes: bytes, outer: bytes.rewinder, layout: known, wanted: wanted}
		part, err := in.openOwned()
		if _, isArchive := part.(*Archive); err == nil && wanted != "" && !isArchive {
			return nil, errors.Join(in.Fault(errors.New("it is neither a folder nor a zip archive, so it holds no files")), part.Close())
		}
		return part, err
	}}
}

// FromReader returns the opener of what a reader has left. The caller closes the reader.
func FromReader(name string, r io.Reader) Opener {
	return Opener{Name: name, Open: func(job *Job, _ *layout.Layout) (Part, error) {
		bytes, err := bytesOf(r, job)
		if err != nil {
			return nil, err
		}
		return File{Name: name, Job: job, bytes: bytes, outer: bytes, layout: &layout.Layout{}}.openOwned()
	}}
}

// openOwned opens an input whose bytes belong to the part from then on.
func (in File) openOwned() (Part, error) {
	in.spools = &closers{in.bytes}
	part, err := in.Open()
	if err != nil {
		return nil, errors.Join(err, in.spools.Close())
	}
	if archive, ok := part.(*Archive); ok {
		archive.file = in.spools
		return archive, nil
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
