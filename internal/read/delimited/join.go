package delimited

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// audit finds whether a block's cells in one column can all be copied to CSV as they are written.
type audit struct {
	field     *spell.Reading // that may be joined; nil once a cell has failed
	unchecked []uint32       // rows
}

// startAudits starts one for each field that may be joined.
func (p *piece) startAudits(rows []uint32) {
	for i := range p.Fields {
		if field := &p.Fields[i]; field.Joins {
			if p.audits == nil {
				p.audits = make([]audit, len(p.part.layout.Names))
			}
			p.audits[field.Column] = audit{field, rows}
		}
	}
}

// auditRun takes in a run that the kernel has read with a decimal point. It looks only at the cells that are no bare numbers.
func (p *piece) auditRun(column int, rows []uint32, numbers []float64, all bool) {
	a := &p.audits[column]
	if a.field == nil || len(a.unchecked) == 0 || a.unchecked[0] != rows[0] {
		return
	}
	a.unchecked = a.unchecked[len(rows):]
	if all && !p.quoted {
		return
	}
	for r, at := range rows {
		end := int(at) + column
		isBare := !math.IsNaN(numbers[r]) && p.text[p.ends[end]+1] != '"'
		if !isBare && !a.field.KeepsAsWritten(p.written(end)) {
			a.field = nil
			return
		}
	}
}

// passes finishes the audit of a field.
func (p *piece) passes(field *spell.Reading) bool {
	if !field.Joins || field.DecimalMark() != '.' {
		return false
	}
	var numbers [kernel.DecimalsRun]float64
	a := &p.audits[field.Column]
	for a.field != nil && len(a.unchecked) > 0 {
		rows := a.unchecked[:min(len(a.unchecked), len(numbers))]
		p.parseWritten(numbers[:len(rows)], field.Column, rows, '.')
	}
	return a.field != nil
}

// fillJoined fills the fields that may be joined. Neighbours that pass their audits make one cell a row.
func (p *piece) fillJoined(columns []read.Column, rows []uint32) {
	for i := 0; i < len(p.Fields); {
		first, column := &p.Fields[i], &columns[i]
		n := 0
		for i+n < len(p.Fields) && p.Fields[i+n].Column == first.Column+n && p.passes(&p.Fields[i+n]) {
			n++
		}
		column.Joined = n
		if n > 0 {
			p.join(column.Cells, first.Column, n, rows)
		} else if first.Joins {
			_, _ = p.fillRun(column, first, 0, rows) // a raw cell is never at fault
		}
		i += max(n, 1)
	}
}

// join sets each row's cell to n of its own, from a column on, with commas between.
func (p *piece) join(cells [][]byte, column, n int, rows []uint32) {
	for r, at := range rows {
		ends := p.ends[int(at)+column:][:n+1]
		start := ends[0] + 1
		cells[r] = p.text[start:ends[n]]
		if p.part.layout.Separator != ',' {
			p.arena = append(p.arena, cells[r]...)
			cells[r] = p.arena[len(p.arena)-len(cells[r]):]
			for _, end := range ends[1:n] {
				cells[r][end-start] = ','
			}
		}
	}
}
