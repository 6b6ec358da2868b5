package delimited

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read/spell"
)

// readRun is parseRun, and shows the field's watch what the kernel took.
func (p *piece) readRun(numbers []float64, field *spell.Reading, rows []uint32) bool {
	if !field.WatchesRuns() {
		return p.parseRun(numbers, field, rows, field.DecimalMark())
	}
	decimal := field.WatchedMark()
	all := p.parseRun(numbers, field, rows, decimal)
	run := spell.Run{Text: p.text, Ends: p.ends[field.Column:], Rows: rows}
	field.WatchRun(numbers, run, decimal, func(row int) []byte { return p.cell(int(rows[row]) + field.Column) })
	return all
}

// parseRun gives a run of cells to the number kernel, and reports whether it took them all. The others are NaN.
func (p *piece) parseRun(numbers []float64, field *spell.Reading, rows []uint32, decimal byte) bool {
	first := p.written(int(rows[0]) + field.Column)
	padded := len(first) > 0 && (first[0] == ' ' || first[len(first)-1] == ' ')
	if field.Unit != "" || padded {
		return p.parseBare(numbers, field, rows, decimal)
	}
	return p.parseWritten(numbers, field.Column, rows, decimal)
}

// parseWritten gives the kernel the cells as the text has them.
func (p *piece) parseWritten(numbers []float64, column int, rows []uint32, decimal byte) bool {
	all := kernel.ParseDecimals(numbers, p.text, p.ends[column:], rows, decimal)
	if p.audits != nil && decimal == '.' {
		p.auditRun(column, rows, numbers, all)
	}
	return all
}

// parseBare gives the kernel a copy of the cells, without their blanks and units.
func (p *piece) parseBare(numbers []float64, field *spell.Reading, rows []uint32, decimal byte) bool {
	var ends, order [kernel.DecimalsRun + 1]uint32
	text := slices.Grow(p.bare[:0], margin)[:margin]
	ends[0] = margin - 1
	for r, at := range rows {
		cell := p.unquote(p.written(int(at) + field.Column))
		text = append(field.AppendBare(text, cell), '\n')
		ends[r+1] = uint32(len(text) - 1)
		order[r] = uint32(r)
	}
	p.bare = text
	return kernel.ParseDecimals(numbers, text, ends[:], order[:len(rows)], decimal)
}

// watchBystanders takes in the marks of the columns that the pass does not read as numbers.
func (p *piece) watchBystanders() {
	for k, column := range p.Bystanders {
		if decimal := p.ProvenMarks[k]; decimal != 0 {
			p.watchProven(k, column, decimal)
			continue
		}
		for cell := range p.cells(column) {
			p.TakeMarks(k, cell)
		}
	}
}

// watchProven takes in only the cells that the kernel cannot read with a bystander's own mark, since no other could contradict it.
func (p *piece) watchProven(k, column int, decimal byte) {
	var numbers [kernel.DecimalsRun]float64
	for rows := range slices.Chunk(p.rows, len(numbers)) {
		if kernel.ParseDecimals(numbers[:len(rows)], p.text, p.ends[column:], rows, decimal) {
			continue
		}
		for r, at := range rows {
			if math.IsNaN(numbers[r]) {
				p.TakeMarks(k, p.cell(int(at)+column))
			}
		}
	}
}
