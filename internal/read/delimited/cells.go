package delimited

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

func (p *piece) Fill(b *read.Block, from int) error {
	if p.numbers.Stride < b.Rows || len(p.numbers.Data) < p.numbers.Stride*len(p.Fields) {
		p.numbers = kernel.NewPanel(b.Rows, len(p.Fields))
	}
	p.arena = p.arena[:0]
	for i := range p.Fields {
		b.Columns[i].Reset(p.Fields[i].Kind, p.numbers.Column(i, b.Rows))
	}
	block := p.rows[from:][:b.Rows]
	p.startAudits(block)
	// A short run of rows stays in the level-1 cache while its columns are read.
	for start := 0; start < b.Rows; {
		rows := block[start:min(start+kernel.DecimalsRun, b.Rows)]
		valued := p.countValued(rows)
		rows = rows[:min(valued+1, len(rows))]
		for i := range p.Fields {
			field := &p.Fields[i]
			if field.Joins {
				continue
			}
			filled := rows
			if field.Kind != read.Raw {
				filled = rows[:valued]
			}
			if row, err := p.fill(i, &b.Columns[i], start, filled); err != nil {
				return read.Fault(b.Place(start+row), p.part.layout.Names[field.Column], p.orHeader(rows[row], err))
			}
			for row := len(filled); row < len(rows); row++ {
				_ = field.Store(&b.Columns[i], start+row, nil, false) // an empty cell is never at fault
			}
		}
		start += len(rows)
	}
	if p.audits != nil {
		p.fillJoined(b.Columns, block)
	}
	return nil
}

// countValued counts the rows above the first of totals, which only a pass of every row meets.
func (p *piece) countValued(rows []uint32) int {
	next, _ := slices.BinarySearch(p.unvalued, rows[0])
	if next == len(p.unvalued) {
		return len(rows)
	}
	n, _ := slices.BinarySearch(rows, p.unvalued[next])
	return n
}

// orHeader adds the other reading to the fault of a row that could be the header.
func (p *piece) orHeader(at uint32, err error) error {
	l := &p.part.layout
	if !l.HoldsNames(layout.Record{Cells: p.copyCells(int(at), len(l.Names))}, &p.part.speller.Notation) {
		return err
	}
	return fmt.Errorf("%w; if the line holds the names, say --header-line %d", err, p.lineAfter(int(at)))
}

// store is [spell.Reading.Store] for text, in which a NUL would make a level that looks like another.
func (p *piece) store(field *spell.Reading, column *read.Column, row int, cell []byte, quoted bool) error {
	if !field.Kind.Numeric() && field.Kind != read.Raw && !p.part.lineless && bytes.IndexByte(cell, 0) >= 0 {
		return read.Errorf(read.ErrBadCell, `%s holds a NUL byte; take those out, as tr -d '\0' does`, read.Quote(string(cell)))
	}
	return field.Store(column, row, cell, quoted)
}

// fill reads a run of a field's cells into its column. On failure it returns the row within the run.
func (p *piece) fill(i int, column *read.Column, start int, rows []uint32) (int, error) {
	field := &p.Fields[i]
	if field.Kind != read.Text && field.Kind != read.Code || len(p.rows) < read.BlockRows {
		return p.fillRun(column, field, start, rows)
	}
	if p.memos == nil {
		p.memos = make([]*read.Memo, len(p.Fields))
	}
	if p.memos[i] == nil {
		p.memos[i] = new(read.Memo)
	}
	// A cell that was read as it is written, but for any quotes, will be again. The memo holds how many it had at each end.
	memo, cells := p.memos[i], column.Cells[start:][:len(rows)]
	for r, at := range rows {
		written := p.written(int(at) + field.Column)
		if field.Kind == read.Code && field.TakesAsID(written) { // ids may be too many for the memo
			cells[r] = written
			continue
		}
		key := read.KeyOf(written)
		if quotes, found := memo.Find(key); found {
			cells[r] = written[quotes : len(written)-int(quotes)]
			continue
		}
		cell := p.unquote(written)
		if err := p.store(field, column, start+r, cell, len(cell) < len(written)); err != nil {
			return r, err
		}
		if quotes := (len(written) - len(cell)) / 2; len(cells[r]) > 0 && bytes.Equal(cells[r], written[quotes:len(written)-quotes]) {
			memo.Put(key, int32(quotes))
		}
	}
	return 0, nil
}

// fillRun is fill with no memo.
func (p *piece) fillRun(column *read.Column, field *spell.Reading, start int, rows []uint32) (int, error) {
	var numbers []float64
	if field.Kind == read.Number && len(rows) > 0 {
		numbers = column.Numbers[start:][:len(rows)]
		if p.readRun(numbers, field, rows) && !field.HasMissingNumbers() {
			return 0, nil
		}
	}
	for r, at := range rows {
		if numbers != nil && !math.IsNaN(numbers[r]) {
			numbers[r] = field.UnlessMissing(numbers[r])
			continue
		}
		written := p.written(int(at) + field.Column)
		cell := p.unquote(written)
		if err := p.store(field, column, start+r, cell, len(cell) < len(written)); err != nil {
			return r, err
		}
	}
	return 0, nil
}

// cells yields every cell of a column, without its quotes.
func (p *piece) cells(column int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, at := range p.rows {
			p.arena = p.arena[:0]
			if !yield(p.unquote(p.written(int(at) + column))) {
				return
			}
		}
	}
}

// written returns the cell that follows an end, as the text has it.
func (p *piece) written(end int) []byte { return p.text[p.ends[end]+1 : p.ends[end+1]] }

// unquote returns the text that a cell stands for.
func (p *piece) unquote(cell []byte) []byte {
	if len(cell) == 0 || cell[0] != '"' {
		return cell
	}
	inner, closed := bytes.CutSuffix(bytes.TrimRight(cell[1:], " "), []byte(`"`))
	if !closed {
		return cell // as in "Weird" Al
	}
	if bytes.IndexByte(inner, '"') < 0 {
		return inner
	}
	start := len(p.arena)
	for found := true; found; {
		var run []byte
		run, inner, found = bytes.Cut(inner, []byte(`""`))
		p.arena = append(p.arena, run...)
		if found {
			p.arena = append(p.arena, '"')
		}
	}
	return p.arena[start:]
}
