package input

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// MemoryName is what messages call a table in memory.
const MemoryName = "data"

// Series is a named column in memory.
type Series struct {
	Name   string
	Kind   read.Kind
	Length int
	// Tick, unless 0, makes the numbers counts of that duration. Numbers must then return them in scratch.
	Tick time.Duration
	// Numbers returns the values of a numeric column from a row on, in scratch unless it has them at hand.
	Numbers func(scratch []float64, from int) []float64
	// Text returns a value of any other column.
	Text func(row int) string
}

// Matrix is number columns that are stored by rows. The zero value has none.
type Matrix struct {
	Names  []string
	Length int
	// Rows returns some rows. Unless it has them at hand, it overwrites the last that it returned.
	Rows func(last [][]float64, from, count int) [][]float64
}

// memoryPart is a table in memory: a matrix's columns, then the series.
type memoryPart struct {
	matrix  Matrix
	series  []Series
	names   []string
	length  int
	speller spell.Speller
}

// Memory returns the part that has a matrix's columns, then the series.
func Memory(m Matrix, series []Series, job *Job) (Part, error) {
	p := &memoryPart{matrix: m, series: series, names: slices.Clip(m.Names), length: m.Length}
	p.speller = spell.NewSpeller(job.Options, job.Thorough, p.cells)
	if m.Rows == nil && len(series) > 0 {
		p.length = series[0].Length
	}
	for _, s := range series {
		if s.Length != p.length {
			problem := fmt.Sprintf("it has %d values, but the table has %d rows", s.Length, p.length)
			return nil, &read.Error{Place: read.Place{Source: MemoryName}, Column: s.Name, Problem: problem}
		}
		p.names = append(p.names, s.Name)
	}
	return p, nil
}

func (p *memoryPart) Names() []string { return p.names }
func (p *memoryPart) Rows() int64     { return int64(p.length) }
func (p *memoryPart) Close() error    { return nil }

func (p *memoryPart) kind(column int) read.Kind {
	if column < len(p.matrix.Names) {
		return read.Number
	}
	return p.series[column-len(p.matrix.Names)].Kind
}

func (p *memoryPart) tick(column int) time.Duration {
	if column < len(p.matrix.Names) {
		return 0
	}
	return p.series[column-len(p.matrix.Names)].Tick
}

func (p *memoryPart) Notes() []string { return p.speller.Notes(p.names) }

func (p *memoryPart) Profiles(_ context.Context, columns []int) ([]spell.Profile, error) {
	profiles := make([]spell.Profile, len(columns))
	for i, column := range columns {
		profiles[i].Kind = p.kind(column)
		profiles[i].Spelling.Duration = p.tick(column) != 0
	}
	return profiles, nil
}

// cells is the part's sampler. All its rows are one batch.
func (p *memoryPart) cells(columns []int) iter.Seq2[spell.Batch, error] {
	return func(yield func(spell.Batch, error) bool) {
		yield(func(i int) iter.Seq[[]byte] {
			s := &p.series[columns[i]-len(p.matrix.Names)]
			return func(yield func([]byte) bool) {
				for row := range s.Length {
					if !yield([]byte(s.Text(row))) {
						return
					}
				}
			}
		}, nil)
	}
}

func (p *memoryPart) Pass(ctx context.Context, q read.Query, priors []spell.Prior) (func() read.Piece, *spell.Watch, error) {
	w, err := p.speller.Watch(ctx, q, priors, func(column int) bool { return p.kind(column) == read.Text })
	p.speller.SettleDurations(w, p.tick)
	next := new(int)
	return func() read.Piece { return &memoryPiece{part: p, fields: w.NewWitness().Fields, next: next} }, w, err
}

type memoryPiece struct {
	part     *memoryPart
	fields   []spell.Reading
	next     *int // the pass's first unclaimed row
	from, to int

	panel   kernel.Panel // the matrix's columns, then one for each field
	columns [][]float64  // views of the matrix's columns
	rows    [][]float64
}

func (p *memoryPiece) Claim() (bool, error) {
	const values = 1 << 20 // in a piece
	blocks := min(max(values/read.BlockRows/max(len(p.fields), 1), 8), 128)
	p.from = *p.next
	p.to = min(*p.next+blocks*read.BlockRows, p.part.length)
	*p.next = p.to
	return p.to < p.part.length, nil
}

func (p *memoryPiece) Release() { p.panel.Release() }

func (p *memoryPiece) Count() (int, error) { return p.to - p.from, nil }
func (p *memoryPiece) Line(int) int64      { return 0 }

func (p *memoryPiece) Fill(b *read.Block, from int) error {
	from += p.from
	width := len(p.part.matrix.Names)
	if p.panel.Stride < b.Rows {
		p.panel = kernel.NewPanel(b.Rows, width+len(p.fields))
		p.columns = make([][]float64, width)
	}
	if err := p.transpose(b, from); err != nil {
		return err
	}
	for i := range p.fields {
		field := &p.fields[i]
		column := &b.Columns[i]
		scratch := p.panel.Column(width+i, b.Rows)
		column.Reset(field.Kind, scratch)
		if field.Column < width {
			field.StoreNumbers(column, read.Number, p.columns[field.Column], scratch)
			continue
		}
		s := &p.part.series[field.Column-width]
		if s.Kind.Numeric() {
			numbers := s.Numbers(scratch, from)
			if s.Tick != 0 && field.CountsDays() {
				spell.ToDays(numbers, s.Tick)
			}
			field.StoreNumbers(column, s.Kind, numbers, scratch)
			continue
		}
		for r := range b.Rows {
			if err := field.Store(column, r, []byte(s.Text(from+r)), true); err != nil {
				return read.Fault(b.Place(r), s.Name, err)
			}
		}
	}
	return nil
}

func (p *memoryPiece) transpose(b *read.Block, from int) error {
	if p.part.matrix.Rows == nil {
		return nil
	}
	p.rows = p.part.matrix.Rows(p.rows, from, b.Rows)
	for j := range p.columns {
		p.columns[j] = p.panel.Column(j, b.Rows)
	}
	if r := kernel.Transpose(p.columns, p.rows); r >= 0 {
		problem := fmt.Sprintf("the row has %d values, but the table has %d columns", len(p.rows[r]), len(p.columns))
		return &read.Error{Place: b.Place(r), Problem: problem}
	}
	return nil
}
