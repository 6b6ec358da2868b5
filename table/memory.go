package table

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// memoryName is what messages call a table in memory.
const memoryName = "data"

// memoryPart is a table in memory: a matrix's columns, then the series.
type memoryPart struct {
	matrix matrix
	series []Series
	names  []string
	length int
	speller
}

func inMemory(m matrix, series []Series) Source {
	return single(memoryName, func(options Options) (Part, error) {
		p := &memoryPart{matrix: m, series: series, names: slices.Clip(m.names), length: m.length}
		p.speller = newSpeller(options, p.cells)
		if m.rows == nil && len(series) > 0 {
			p.length = series[0].length
		}
		for _, s := range series {
			if p.names = append(p.names, s.name); s.length != p.length {
				return nil, &Error{Place{Source: memoryName}, s.name, fmt.Sprintf("it has %d values, but the table has %d rows", s.length, p.length)}
			}
		}
		return p, nil
	})
}

func (p *memoryPart) Names() []string { return p.names }
func (p *memoryPart) Rows() int64     { return int64(p.length) }
func (p *memoryPart) Close() error    { return nil }

func (p *memoryPart) kind(column int) Kind {
	if column < len(p.matrix.names) {
		return Number
	}
	return p.series[column-len(p.matrix.names)].kind
}

func (p *memoryPart) Notes() []string { return p.notes(p.names) }

func (p *memoryPart) Profiles(_ context.Context, columns []int) ([]Profile, error) {
	profiles := make([]Profile, len(columns))
	for i, column := range columns {
		profiles[i].Kind = p.kind(column)
	}
	return profiles, nil
}

// cells is the part's sampler. All its rows are one batch.
func (p *memoryPart) cells(columns []int) iter.Seq2[batch, error] {
	return func(yield func(batch, error) bool) {
		yield(func(i int) iter.Seq[[]byte] {
			s := &p.series[columns[i]-len(p.matrix.names)]
			return func(yield func([]byte) bool) {
				for row := range s.length {
					if !yield([]byte(s.text(row))) {
						return
					}
				}
			}
		}, nil)
	}
}

func (p *memoryPart) Pass(ctx context.Context, q Query) (func() Piece, error) {
	w, err := p.watch(ctx, q, func(column int) bool { return p.kind(column) == Text })
	next := new(int)
	return func() Piece { return &memoryPiece{part: p, fields: w.newWitness().fields, next: next} }, err
}

type memoryPiece struct {
	part     *memoryPart
	fields   []reading
	next     *int // the pass's first unclaimed row
	from, to int

	panel   kernel.Panel // the matrix's columns, then one for each field
	columns [][]float64  // views of the matrix's columns
	rows    [][]float64
}

func (p *memoryPiece) Claim() (bool, error) {
	const values = 1 << 20 // in a piece
	blocks := min(max(values/BlockRows/max(len(p.fields), 1), 8), 128)
	p.from, p.to = *p.next, min(*p.next+blocks*BlockRows, p.part.length)
	*p.next = p.to
	return p.to < p.part.length, nil
}

func (p *memoryPiece) release() { p.panel.Release() }

func (p *memoryPiece) Count() (int, error) { return p.to - p.from, nil }
func (p *memoryPiece) Line(int) int64      { return 0 }

func (p *memoryPiece) Fill(b *Block, from int) error {
	from += p.from
	width := len(p.part.matrix.names)
	if p.panel.Stride < b.Rows {
		p.panel = kernel.NewPanel(b.Rows, width+len(p.fields))
		p.columns = make([][]float64, width)
	}
	if err := p.transpose(b, from); err != nil {
		return err
	}
	for i := range p.fields {
		field, column, scratch := &p.fields[i], &b.Columns[i], p.panel.Column(width+i, b.Rows)
		column.reset(field.Kind, scratch)
		if field.Column < width {
			field.storeNumbers(column, Number, p.columns[field.Column], scratch)
			continue
		}
		s := &p.part.series[field.Column-width]
		if s.kind.Numeric() {
			field.storeNumbers(column, s.kind, s.numbers(scratch, from), scratch)
			continue
		}
		for r := range b.Rows {
			if err := field.store(column, r, []byte(s.text(from+r)), true); err != nil {
				return &Error{b.Place(r), s.name, err.Error()}
			}
		}
	}
	return nil
}

func (p *memoryPiece) transpose(b *Block, from int) error {
	if p.part.matrix.rows == nil {
		return nil
	}
	p.rows = p.part.matrix.rows(p.rows, from, b.Rows)
	for j := range p.columns {
		p.columns[j] = p.panel.Column(j, b.Rows)
	}
	if r := kernel.Transpose(p.columns, p.rows); r >= 0 {
		return &Error{Place: b.Place(r), Problem: fmt.Sprintf("the row has %d values, but the table has %d columns", len(p.rows[r]), len(p.columns))}
	}
	return nil
}
