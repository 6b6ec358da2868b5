package table

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"
)

// Table is an open source. It runs one scan at a time.
type Table struct {
	source Source
	parts  []Part // the first and any streams stay open; the others are nil
	header header
	job    *job

	guesses map[int]Profile // by column, of those whose kind was asked for
	notes   [][]string      // by part
	layouts []layout        // by part; finding one costs more than reading a short file
	lengths map[extent]int64

	checked   map[use]bool // the columns and kinds whose reading a whole scan has borne out
	borneOut  bool         // for all the guesses
	rereading bool
}

// Open opens the source, and reads the names of its columns.
func (s Source) Open() (*Table, error) { return s.OpenContext(context.Background()) }

// OpenContext is [Source.Open], and gives up on a reader that stalls when the context ends.
func (s Source) OpenContext(ctx context.Context) (_ *Table, err error) {
	if s.IsZero() {
		return nil, errors.New("the source is empty; make one with table.File, table.Columns or their kin")
	}
	if err := s.options.check(); err != nil {
		return nil, err
	}
	s.options.job = &job{ctx: ctx}
	defer s.options.job.during(ctx)(&err)
	t := &Table{source: s, parts: make([]Part, len(s.parts)), job: s.options.job}
	if t.parts[0], err = s.parts[0].open(s.options, &layout{}); err != nil {
		return nil, err
	}
	t.forget()
	return t, nil
}

// forget leaves the table knowing only the names in its first part.
func (t *Table) forget() {
	t.header = newHeader(t.source.parts[0].name, t.parts[0])
	t.guesses = map[int]Profile{}
	t.notes = make([][]string, len(t.parts))
	t.layouts = make([]layout, len(t.parts))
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
	return err
}

// Name returns what messages call the table: the name of its first part.
func (t *Table) Name() string { return t.header.source }

// Names returns the names of the columns, in the order of the first part.
func (t *Table) Names() []string { return t.header.names }

// Find returns the position of a column. Names match exactly, or else ignoring
// case, outer spaces and Unicode normal form, where only one does.
func (t *Table) Find(name string) (int, error) { return t.header.find(name) }

// Rows estimates the number of rows. It is negative if the table includes a
// stream, which has no known length and is dear to read twice.
func (t *Table) Rows() (rows int64, err error) {
	defer t.job.during(t.job.ctx)(&err)
	err = t.eachPart(nil, func(part Part, _ string, _ []int) error {
		if part.Rows() < 0 {
			rows = -1
			return ErrEnough
		}
		rows += part.Rows()
		return nil
	})
	return rows, err
}

// Kinds returns what the columns hold: Number, Time, Text or Empty.
func (t *Table) Kinds(ctx context.Context, columns []int) (_ []Kind, err error) {
	defer t.job.during(ctx)(&err)
	for _, column := range columns {
		if name := t.Names()[column]; !utf8.ValidString(name) {
			return nil, t.header.misencoded(name)
		}
	}
	elected, err := t.electAcrossParts(ctx, columns)
	if err != nil {
		return nil, err
	}
	kinds, open := make([]Kind, len(columns)), slices.Repeat([]bool{true}, len(columns))
	index := -1 // of the part
	err = t.eachPart(columns, func(part Part, _ string, own []int) error {
		index++
		profiles, err := part.Profiles(ctx, own)
		for i, p := range profiles {
			p.part = index
			if elected[i] != Empty && p.Kind != elected[i] && p.ballot != nil {
				guess := t.guesses[columns[i]]
				guess.Kind = elected[i]
				kinds[i], t.guesses[columns[i]] = elected[i], guess
			} else if open[i] && (kinds[i] == Empty || elected[i] != Empty || p.Kind == Time && p.Spelling.Date != "") {
				kinds[i], t.guesses[columns[i]], open[i] = p.Kind, p, p.Kind == Empty || p.Unordered
			}
		}
		if err != nil || slices.Contains(open, true) {
			return err
		}
		return ErrEnough
	})
	return kinds, err
}

// electAcrossParts returns the kinds that the cells of all the parts vote for.
// They are Empty unless the job is thorough, and where a file gives the kind.
func (t *Table) electAcrossParts(ctx context.Context, columns []int) ([]Kind, error) {
	kinds := make([]Kind, len(columns))
	if !t.job.thorough || len(t.parts) == 1 {
		return kinds, nil
	}
	ballots, typed := make([]ballot, len(columns)), make([]bool, len(columns))
	err := t.eachPart(columns, func(part Part, _ string, own []int) error {
		profiles, err := part.Profiles(ctx, own)
		for i, p := range profiles {
			if p.ballot == nil {
				typed[i] = true
				continue
			}
			ballots[i].merge(p.ballot)
			ballots[i].stored = ballots[i].stored || p.ballot.stored
		}
		return err
	})
	for i := range kinds {
		if !typed[i] {
			kinds[i] = ballots[i].kind()
		}
	}
	return kinds, err
}

// Spelling returns how a column is written, as [Table.Kinds] found it.
func (t *Table) Spelling(column int) Spelling { return t.guesses[column].Spelling }

// NA returns the words for a missing value that the table was given, or nil. It is never empty.
func (t *Table) NA() []string {
	if words := t.source.options.NA; words == nil || len(words) > 0 {
		return slices.Clone(words)
	}
	return []string{""}
}

// Notes says what the scans so far have skipped or assumed.
func (t *Table) Notes() (notes []string) {
	for _, note := range slices.Concat(t.notes...) {
		const most = 12
		if !slices.Contains(notes, note) && len(notes) < most {
			notes = append(notes, note)
		}
	}
	if late := t.job.late.Load(); late != nil && late.source == t.Name() {
		notes = append(notes, late.note())
	}
	return notes
}

// eachPart visits the parts in turn, each with its own positions for the
// columns, until a visit returns an error or ErrEnough.
func (t *Table) eachPart(columns []int, visit func(part Part, name string, own []int) error) error {
	for i := range t.parts {
		if err := t.visitPart(i, columns, visit); errors.Is(err, ErrEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) visitPart(i int, columns []int, visit func(Part, string, []int) error) (err error) {
	part, name := t.parts[i], t.source.parts[i].name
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
	if i > 0 && !slices.Equal(part.Names(), t.Names()) {
		own := newHeader(name, part)
		columns = slices.Clone(columns)
		for k, column := range columns {
			if columns[k], err = own.find(t.Names()[column]); err != nil {
				return err
			}
		}
	}
	err = visit(part, name, columns)
	if notes := part.Notes(); len(notes) >= len(t.notes[i]) { // a part that was opened anew may have seen less
		t.notes[i] = notes
	}
	return err
}

func (t *Table) openPart(i int) (Part, error) {
	known := &t.layouts[i]
	part, err := t.source.parts[i].open(t.source.options, known)
	if slices.Equal(known.names, t.Names()) {
		known.names = t.Names()
	} else {
		*known = layout{} // the names of thousands of wide files would fill the memory
	}
	return part, err
}
