package scan

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// Table is an open source. It runs one scan at a time.
type Table struct {
	source Source
	parts  []input.Part // the first and any streams stay open; the others are nil
	header header
	job    *input.Job
	subset Subset // if set, it takes the place of the parts

	archives []*input.Archive // which their members need
	listed   []string         // notes on the files of folders and archives
	keys     keys

	guesses map[int]guess   // by column, of those whose kind was asked for
	notes   [][]string      // by part
	layouts []layout.Layout // by part; finding one costs more than reading a short file
	lengths map[extent]int64

	checked   map[use]bool // the columns and kinds whose reading a whole scan has borne out
	borneOut  bool         // for all the guesses
	rereading bool
}

// guess is the profile of a column, and the part that it describes.
type guess struct {
	spell.Profile
	part int
}

// Open opens the source, and reads the names of its columns. It gives up on a reader that stalls when the context ends.
func (s Source) Open(ctx context.Context) (_ *Table, err error) {
	if s.IsZero() {
		return nil, errors.New("the source is empty; make one with table.File, table.Columns or their kin")
	}
	if err := s.options.Check(); err != nil {
		return nil, err
	}
	t := &Table{source: s, job: input.NewJob(ctx, s.options)}
	defer t.job.During(ctx)(&err)
	if err := t.listParts(ctx); err != nil {
		return nil, err
	}
	first, err := t.open(0, &layout.Layout{})
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.parts[0] = first
	t.forget()
	return t, nil
}

// forget leaves the table knowing only the names in its first part.
func (t *Table) forget() {
	t.header = newHeader(t.source.parts[0].Name, t.parts[0])
	t.findKeys()
	t.guesses = map[int]guess{}
	t.notes = make([][]string, len(t.parts))
	t.layouts = make([]layout.Layout, len(t.parts))
	t.lengths = map[extent]int64{}
	t.checked = map[use]bool{}
}

// Close releases the table's files.
func (t *Table) Close() (err error) {
	for _, part := range t.parts {
		if part != nil {
			err = errors.Join(err, part.Close())
		}
	}
	for _, archive := range t.archives {
		err = errors.Join(err, archive.Close())
	}
	return err
}

// Name returns what messages call the table: the name of its first part.
func (t *Table) Name() string { return t.header.source }

// Names returns the names of the columns, in the order of the first part.
func (t *Table) Names() []string { return t.header.names }

// Find returns the position of a column. Names match exactly, or else ignoring
// case, outer spaces and Unicode normal form, where only one does.
func (t *Table) Find(name string) (int, error) {
	t.needKey(name)
	column, err := t.header.find(name)
	return column, t.inGroup(0, err)
}

// FindBeside is Find for a name whose loose match must not be one that is taken, as T is when t is sought beside it.
func (t *Table) FindBeside(name string, taken func(string) bool) (int, error) {
	t.needKey(name)
	column, err := t.header.findBeside(name, taken)
	return column, t.inGroup(0, err)
}

// Rows estimates the number of rows. It is negative if the table includes a
// stream, which has no known length and is expensive to read twice.
func (t *Table) Rows() (rows int64, err error) {
	if t.subset != nil {
		return t.subset.Rows(), nil
	}
	defer t.job.During(t.job.Context())(&err)
	err = t.eachPart(nil, func(part input.Part, _ string, _ []int) error {
		if part.Rows() < 0 {
			rows = -1
			return read.ErrEnough
		}
		rows += part.Rows()
		return nil
	})
	return rows, err
}

// Kinds returns what the columns hold: Number, Time, Text or Empty.
func (t *Table) Kinds(ctx context.Context, columns []int) (_ []read.Kind, err error) {
	if t.subset != nil {
		return t.subset.Kinds(ctx, columns)
	}
	defer t.job.During(ctx)(&err)
	for _, column := range columns {
		if name := t.Names()[column]; !utf8.ValidString(name) {
			return nil, t.header.misencoded(name)
		}
	}
	if slices.ContainsFunc(columns, t.isKey) {
		return t.kindsWithKeys(ctx, columns)
	}
	elected, err := t.electAcrossParts(ctx, columns)
	if err != nil {
		return nil, err
	}
	kinds := make([]read.Kind, len(columns))
	open := slices.Repeat([]bool{true}, len(columns))
	index := -1 // of the part
	err = t.eachPart(columns, func(part input.Part, _ string, own []int) error {
		index++
		profiles, err := part.Profiles(ctx, own)
		for i, p := range profiles {
			column := columns[i]
			outvoted := elected[i] != read.Empty && p.Kind != elected[i] && p.Ballot != nil
			showsOrder := p.Kind == read.Time && p.Spelling.Date+p.Spelling.Short != ""
			switch {
			case outvoted:
				g := t.guesses[column]
				g.Kind = elected[i]
				t.guesses[column] = g
				kinds[i] = elected[i]
			case open[i] && (kinds[i] == read.Empty || elected[i] != read.Empty || showsOrder):
				t.guesses[column] = guess{p, index}
				kinds[i] = p.Kind
				open[i] = p.Kind == read.Empty || p.Unordered
			}
		}
		if err != nil || slices.Contains(open, true) {
			return err
		}
		return read.ErrEnough
	})
	return kinds, err
}

// electAcrossParts returns the kinds that the cells of all the parts vote for.
// They are Empty unless the job is thorough, and where a file gives the kind.
func (t *Table) electAcrossParts(ctx context.Context, columns []int) ([]read.Kind, error) {
	kinds := make([]read.Kind, len(columns))
	if !t.job.Thorough || len(t.parts) == 1 {
		return kinds, nil
	}
	ballots := make([]spell.Ballot, len(columns))
	typed := make([]bool, len(columns))
	err := t.eachPart(columns, func(part input.Part, _ string, own []int) error {
		profiles, err := part.Profiles(ctx, own)
		for i, p := range profiles {
			if p.Ballot == nil {
				typed[i] = true
				continue
			}
			ballots[i].Merge(p.Ballot)
			ballots[i].Stored = ballots[i].Stored || p.Ballot.Stored
		}
		return err
	})
	for i := range kinds {
		if !typed[i] {
			kinds[i] = ballots[i].Kind()
		}
	}
	return kinds, err
}

// Spelling returns how a column is written, as [Table.Kinds] found it.
func (t *Table) Spelling(column int) read.Spelling {
	if t.subset != nil {
		return t.subset.Spelling(column)
	}
	return t.guesses[column].Spelling
}

// NA returns the words for a missing value that the table was given, or nil. It is never empty.
func (t *Table) NA() []string {
	if words := t.source.options.NA; words == nil || len(words) > 0 {
		return slices.Clone(words)
	}
	return []string{""}
}

// Notes says what the scans so far have skipped or assumed.
func (t *Table) Notes() (notes []string) {
	for _, note := range slices.Concat(t.listed, t.keyNotes(), slices.Concat(t.notes...)) {
		const most = 12
		if !slices.Contains(notes, note) && len(notes) < most {
			notes = append(notes, note)
		}
	}
	if late := t.job.Late.Load(); late != nil && late.Source == t.Name() {
		notes = append(notes, lateNote(late))
	}
	return notes
}

// eachPart visits the parts in turn, each with its own positions for the
// columns, until a visit returns an error or ErrEnough.
func (t *Table) eachPart(columns []int, visit func(part input.Part, name string, own []int) error) error {
	for i := 0; i < len(t.parts); i++ { //nolint:intrange // an archive adds its members on the way
		if err := t.visitPart(i, columns, visit); errors.Is(err, read.ErrEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) visitPart(i int, columns []int, visit func(input.Part, string, []int) error) (err error) {
	part := t.parts[i]
	if part == nil {
		if part, err = t.openPart(i); err != nil {
			return err
		}
		if part.Rows() < 0 {
			t.parts[i] = part
		} else {
			defer part.Close() // thousands of files must not be open at once
		}
	}
	if i > 0 && !slices.Equal(part.Names(), t.StoredNames()) {
		own := newHeader(t.source.parts[i].Name, part)
		columns = slices.Clone(columns)
		for k, column := range columns {
			if columns[k], err = own.findBeside(t.Names()[column], t.header.has); err != nil {
				return t.inGroup(i, err)
			}
		}
	}
	err = visit(part, t.source.parts[i].Name, columns)
	if notes := part.Notes(); len(notes) >= len(t.notes[i]) { // a part that was opened anew may have seen less
		t.notes[i] = notes
	}
	return err
}

func (t *Table) openPart(i int) (input.Part, error) {
	known := t.layouts[i]
	part, err := t.open(i, &known)
	t.layouts[i] = layout.Layout{} // the names of thousands of wide files would fill the memory
	if slices.Equal(known.Names, t.StoredNames()) {
		known.Names = t.StoredNames()
		t.layouts[i] = known
	}
	return part, err
}
