package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/layout"
)

// listParts puts the files of folders and patterns in their place. Those of an archive follow once it is opened.
func (t *Table) listParts(ctx context.Context) error {
	var files []input.Opener
	for i, opener := range t.source.parts {
		if hasOthers := files != nil || i+1 < len(t.source.parts); hasOthers && opener.IsMarker() {
			continue
		}
		listing, err := input.List(ctx, opener)
		if err != nil {
			return err
		}
		files = append(files, listing.Parts...)
		t.listed = append(t.listed, listing.Notes...)
	}
	t.source.parts = files
	t.parts = make([]input.Part, len(files))
	t.notes = make([][]string, len(files))
	t.layouts = make([]layout.Layout, len(files))
	return nil
}

// open opens a part. If that is an archive, its members take its place, and the first of them is opened.
func (t *Table) open(i int, known *layout.Layout) (input.Part, error) {
	opener := t.source.parts[i]
	part, err := opener.Open(t.job, known)
	archive, isArchive := part.(*input.Archive)
	if !isArchive {
		return part, err
	}
	t.archives = append(t.archives, archive)
	t.listed = append(t.listed, archive.Notes()...)
	for k := range archive.Parts {
		archive.Parts[k].Keys = slices.Concat(opener.Keys, archive.Parts[k].Keys)
	}
	more := len(archive.Parts) - 1
	t.source.parts = slices.Replace(t.source.parts, i, i+1, archive.Parts...)
	t.parts = slices.Insert(t.parts, i, make([]input.Part, more)...)
	t.notes = slices.Insert(t.notes, i, make([][]string, more)...)
	t.layouts = slices.Insert(t.layouts, i, make([]layout.Layout, more)...)
	return t.open(i, known)
}

// inGroup adds to the error about a column that a part lacks, if the part came among others that the caller may not want.
func (t *Table) inGroup(part int, err error) error {
	group := t.source.parts[part].Group
	if fault, ok := errors.AsType[*read.Error](err); ok && group != "" && errors.Is(err, read.ErrNoColumn) {
		fault.Problem += "; the files of " + group + " are one table, so if they differ, name one by its path, or some by a quoted pattern"
	}
	return err
}
