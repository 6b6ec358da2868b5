// Package xlsx lets package table read Excel workbooks. Import it for its effect.
//
// A sheet is streamed, and read as its CSV form would be, but with the values
// that its cells store and not those that they show.
package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.Workbook, open) }

// MaxUnpackedBytes is the most that the parts of a workbook may hold in all.
const MaxUnpackedBytes = 2 << 30

var errDamaged = errors.New("the workbook is cut off or damaged; save it again")

func open(in input.File) (input.Part, error) {
	bytes, err := in.Random()
	if err != nil {
		return nil, err
	}
	book, err := openWorkbook(bytes)
	if err != nil {
		return nil, in.Fault(err)
	}
	s, err := book.choose(in.Job.Options.Sheet)
	if err == nil && in.Job.Thorough {
		err = s.widen()
	}
	if err != nil {
		return nil, in.Fault(err)
	}
	s.overlooked = func() { in.Overlooked("") }
	part, err := input.Records(in.Name, nil, in.Job, s.next)
	if err == nil && in.Job.Options.Sheet == "" && book.hasAnother(s) {
		part = noted{part, fmt.Sprintf("took the sheet %s, of %d (--sheet picks another)", read.Quote(s.name), len(book.sheets))}
	}
	return part, err
}

type noted struct {
	input.Part
	note string
}

func (n noted) Notes() []string { return append([]string{n.note}, n.Part.Notes()...) }

// choose opens the sheet with a name or a number, or else the first visible one that holds a table.
func (w *workbook) choose(wanted string) (*sheet, error) {
	if wanted == "" {
		return w.firstTable()
	}
	var names []string
	for _, entry := range w.sheets {
		names = append(names, entry.Name)
	}
	i := slices.IndexFunc(names, func(name string) bool { return read.Fold(name) == read.Fold(wanted) })
	if i < 0 {
		number, _ := strconv.Atoi(wanted) // 0 if it is none
		i = number - 1
	}
	if i < 0 || i >= len(names) {
		return nil, fmt.Errorf("there is no sheet %s; %s", read.Quote(wanted), read.Suggest(wanted, names, "sheets"))
	}
	return w.openSheet(w.sheets[i])
}

// hasAnother reports whether any other sheet has something in it.
func (w *workbook) hasAnother(chosen *sheet) bool {
	return slices.ContainsFunc(w.sheets, func(entry sheetEntry) bool {
		if entry.Name == chosen.name {
			return false
		}
		cells, err := w.elements(w.targets[entry.ID], "c")
		if err != nil {
			return false
		}
		found, _ := cells.find()
		return found
	})
}

func (w *workbook) firstTable() (narrow *sheet, err error) {
	for _, entry := range w.sheets {
		if entry.State == "hidden" || entry.State == "veryHidden" {
			continue
		}
		s, err := w.openSheet(entry)
		switch {
		case err != nil || s.holdsTable():
			return s, err
		case len(s.head) > 0:
			narrow = cmp.Or(narrow, s)
		}
	}
	if narrow == nil {
		return nil, errors.New("its visible sheets are empty; name another with --sheet")
	}
	return narrow, nil
}

// damaged is for errors from the archive and the XML, in which an end is always too early.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) {
		return errDamaged
	}
	return fmt.Errorf("%w (%s)", errDamaged, err.Error())
}
