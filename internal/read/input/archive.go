package input

import (
	"cmp"
	"errors"
	"io"
	"path"

	"github.com/regress/regress/internal/read/layout"
)

// Entry is a file in an archive.
type Entry struct {
	Name         string // with slashes
	Packed, Size int64
	Open         func() (io.Reader, error)
}

// Archive is what an archive of files opens as. It has no rows of its own: its members take its place among the parts.
type Archive struct {
	Part // nil
	Listing

	file io.Closer
}

// Notes says which files were passed over.
func (a *Archive) Notes() []string { return a.Listing.Notes }

// Close releases the archive, which its members need until then.
func (a *Archive) Close() error { return a.file.Close() }

// Archive returns the input as an archive of some entries. It takes those that look like tables, or that the caller has named.
func (in File) Archive(entries []Entry) (Part, error) {
	if in.member {
		return nil, in.Fault(errors.New("it is an archive within an archive; unpack the outer one first"))
	}
	files := make([]listedFile, len(entries))
	for i, entry := range entries {
		files[i] = listedFile{name: entry.Name, empty: entry.Size == 0, index: i}
	}
	files, notes, err := chooseFiles(files, in.wanted)
	if err != nil {
		return nil, in.Fault(err)
	}
	archive := &Archive{Listing: Listing{Notes: notes}}
	var packed, unpacked int64
	for _, file := range files {
		entry := entries[file.index]
		packed += entry.Packed
		unpacked += entry.Size
		if err := cmp.Or(in.CheckUnpacked(entry.Packed, entry.Size), in.CheckUnpacked(packed, unpacked)); err != nil {
			return nil, in.Fault(err)
		}
		member := in.memberOpener(entry)
		member.Keys = keysOf(file.name, true)
		archive.Parts = append(archive.Parts, member)
	}
	archive.nameGroup(in.Name)
	return archive, nil
}

func (in File) memberOpener(entry Entry) Opener {
	name := in.Name + "/" + path.Clean(entry.Name)
	return Opener{Name: name, Open: func(job *Job, known *layout.Layout) (Part, error) {
		member := File{Name: name, Job: job, bytes: entryBytes{entry}, outer: in.outer, layers: in.layers + 1, member: true, layout: known}
		return member.openOwned()
	}}
}

// entryBytes unpacks an entry anew for each pass.
type entryBytes struct{ entry Entry }

func (e entryBytes) Rewind(bool) io.Reader {
	r, err := e.entry.Open()
	if err != nil {
		return failing{err}
	}
	return r
}

func (e entryBytes) Size() int64 { return e.entry.Size }
func (entryBytes) Spent() bool   { return false }
func (entryBytes) Close() error  { return nil }
