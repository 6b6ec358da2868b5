package input

import (
	"context"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Columnar is a file that stores typed columns apart, in runs of rows that can be read in parallel.
type Columnar struct {
	Names []string
	Kinds []read.Kind // Number, Time or Text
	// Ticks has, for each Number column that holds durations, the unit that they are counted in. It is 0 for the others.
	Ticks []time.Duration
	Rows  int64 // an estimate
	Notes []string
	// Bounds, unless nil, returns some within which the first run of a column of integers lies. They may be infinite.
	Bounds func(column int) (low, high float64)
	// Runs returns the number of rows in each run of some columns.
	Runs func(columns []int) ([]int, error)
	// NewCursors returns one thread's cursors on some columns.
	NewCursors func(columns []int) []Cursor
}

// Cursor reads one column of a [Columnar] file, from the start of a run on.
type Cursor interface {
	// Start moves to the start of a run.
	Start(run int)
	// Numbers reads the next values of a Number or Time column: NaN where missing.
	Numbers(dst []float64) error
	// Cells reads the next values of a Text column, or of one that is Whole: nil
	// where missing. They are valid until the next call.
	Cells(dst [][]byte) error
	// Whole reports whether the column holds integers, which float64 might round.
	Whole() bool
}

// Part returns the file as a part that messages call by the name.
func (c Columnar) Part(name string, job *Job) (Part, error) {
	if len(c.Names) == 0 || len(c.Names) > read.MaxColumns {
		cause := read.ErrLimit
		if len(c.Names) == 0 {
			cause = read.ErrNoColumn
		}
		err := read.Errorf(cause, "it has %s, but a table has from 1 to %s", words.Count(len(c.Names), "column"), words.Whole(read.MaxColumns))
		return nil, File{Name: name}.Fault(err)
	}
	p := &columnarPart{file: c, name: name}
	p.speller = spell.NewSpeller(job.Options, job.Thorough, p.cells)
	return p, nil
}

type columnarPart struct {
	speller spell.Speller
	file    Columnar
	name    string
}

func (p *columnarPart) Names() []string { return p.file.Names }
func (p *columnarPart) Rows() int64     { return p.file.Rows }
func (p *columnarPart) Close() error    { return nil }
func (p *columnarPart) Notes() []string {
	return slices.Concat(p.file.Notes, p.speller.Notes(p.file.Names))
}

func (p *columnarPart) holdsText(column int) bool { return p.file.Kinds[column] == read.Text }

func (p *columnarPart) tick(column int) time.Duration { return p.file.Ticks[column] }

// Profiles believes the file's types, but for dates that are stored as text or as integers.
func (p *columnarPart) Profiles(ctx context.Context, columns []int) ([]spell.Profile, error) {
	profiles := make([]spell.Profile, len(columns))
	var spelt, own []int // positions among the columns, and those columns
	for i, column := range columns {
		profiles[i].Kind = p.file.Kinds[column]
		profiles[i].Spelling.Duration = p.tick(column) != 0
		if p.holdsText(column) || p.mayHoldDates(column) {
			spelt = append(spelt, i)
			own = append(own, column)
		}
	}
	found, err := p.speller.Profiles(ctx, own)
	for k, profile := range found {
		i := spelt[k]
		if profile.Kind == read.Time || p.holdsText(own[k]) && profile.Kind != read.Number {
			profiles[i] = profile
		}
		profiles[i].Ballot = nil
		if p.holdsText(own[k]) {
			profiles[i].Ballot = profile.Ballot.AsStored()
		}
	}
	return profiles, err
}

// holdsIntegers reports whether a column has plain integers, whose digits might spell dates.
func (p *columnarPart) holdsIntegers(column int) bool {
	return p.file.Kinds[column] == read.Number && p.tick(column) == 0 && p.file.NewCursors([]int{column})[0].Whole()
}

// mayHoldDates reports whether most of a column's first rows have an integer such as 20240131.
// A fault in them is left for the pass to report.
func (p *columnarPart) mayHoldDates(column int) bool {
	if !p.holdsIntegers(column) {
		return false
	}
	if p.file.Bounds != nil && !p.speller.MayBePacked(p.file.Bounds(column)) { // which spares unpacking a page
		return false
	}
	runs, err := p.file.Runs([]int{column})
	if err != nil || len(runs) == 0 {
		return false
	}
	cursor := p.file.NewCursors([]int{column})[0]
	cursor.Start(0)
	first := make([]float64, min(runs[0], read.BlockRows))
	if cursor.Numbers(first) != nil {
		return false
	}
	first = slices.DeleteFunc(first, math.IsNaN)
	present := len(first)
	first = slices.DeleteFunc(first, func(value float64) bool { return !p.speller.MayBePacked(value, value) })
	return 2*len(first) > present
}

// cells is the part's sampler.
func (p *columnarPart) cells(columns []int) iter.Seq2[spell.Batch, error] {
	return func(yield func(spell.Batch, error) bool) {
		runs, err := p.file.Runs(columns)
		if err != nil {
			yield(nil, err)
			return
		}
		cursors := p.file.NewCursors(columns)
		cells := make([][][]byte, len(columns))
		for run, rows := range runs {
			for from := 0; from < rows; from += read.BlockRows {
				for i, cursor := range cursors {
					cells[i] = make([][]byte, min(read.BlockRows, rows-from))
					if from == 0 {
						cursor.Start(run)
					}
					if err := cursor.Cells(cells[i]); err != nil {
						yield(nil, p.fault(columns[i], err))
						return
					}
				}
				if !yield(func(i int) iter.Seq[[]byte] { return slices.Values(cells[i]) }, nil) {
					return
				}
			}
		}
	}
}

func (p *columnarPart) fault(column int, err error) error {
	return read.Fault(read.Place{Source: p.name}, p.file.Names[column], err)
}

func (p *columnarPart) Pass(ctx context.Context, q read.Query, priors []spell.Prior) (func() read.Piece, *spell.Watch, error) {
	columns := q.Columns()
	runs, err := p.file.Runs(columns)
	if err != nil {
		return nil, nil, err
	}
	if len(runs) == 0 {
		runs = []int{0}
	}
	dated := map[int]bool{} // the columns of integers that are read as dates
	for _, field := range q.Fields {
		if field.Kind == read.Time && p.file.Kinds[field.Column] == read.Number {
			expected := field.Usual.Packed && p.holdsIntegers(field.Column)
			if !expected && !p.mayHoldDates(field.Column) {
				return nil, nil, p.fault(field.Column, errNotDates)
			}
			dated[field.Column] = true
		}
	}
	w, err := p.speller.Watch(ctx, q, priors, func(column int) bool { return p.holdsText(column) || dated[column] })
	p.speller.SettleDurations(w, p.tick)
	next := new(int)
	return func() read.Piece {
		return &columnarPiece{part: p, fields: w.NewWitness().Fields, cursors: p.file.NewCursors(columns), runs: runs, next: next}
	}, w, err
}

var errNotDates = read.Errorf(read.ErrBadCell,
	"it holds numbers where dates are needed; store it as dates, or as text such as 2024-01-31")

// columnarPiece is one run.
type columnarPiece struct {
	part    *columnarPart
	fields  []spell.Reading
	cursors []Cursor
	runs    []int
	next    *int // the pass's first unclaimed run
	run     int

	panel kernel.Panel
	cells [][]byte
}

func (p *columnarPiece) Claim() (bool, error) {
	p.run = *p.next
	*p.next++
	return *p.next < len(p.runs), nil
}

func (p *columnarPiece) Count() (int, error) { return p.runs[p.run], nil }
func (p *columnarPiece) Line(int) int64      { return 0 }
func (p *columnarPiece) Release()            {}

func (p *columnarPiece) Fill(b *read.Block, from int) error {
	if p.panel.Stride < b.Rows {
		p.panel = kernel.NewPanel(b.Rows, len(p.fields))
		p.cells = make([][]byte, p.panel.Stride)
	}
	for i, cursor := range p.cursors {
		field := &p.fields[i]
		column := &b.Columns[i]
		numbers := p.panel.Column(i, b.Rows)
		column.Reset(field.Kind, numbers)
		if from == 0 {
			cursor.Start(p.run)
		}
		held := p.part.file.Kinds[field.Column]
		tick := p.part.tick(field.Column)
		inDays := tick != 0 && field.CountsDays()
		if held.Numeric() && (field.Kind == read.Number || inDays || !cursor.Whole()) {
			if err := cursor.Numbers(numbers); err != nil {
				return p.part.fault(field.Column, err)
			}
			if inDays {
				spell.ToDays(numbers, tick)
			}
			field.StoreNumbers(column, held, numbers, numbers)
			continue
		}
		if err := cursor.Cells(p.cells[:b.Rows]); err != nil {
			return p.part.fault(field.Column, err)
		}
		for r, cell := range p.cells[:b.Rows] {
			if err := field.Store(column, r, cell, true); err != nil {
				return read.Fault(b.Place(r), p.part.file.Names[field.Column], err)
			}
		}
	}
	return nil
}
