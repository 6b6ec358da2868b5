package table

import "math"

// noMark is a decimal mark that no number has, so that the kernel takes only whole ones.
const noMark = 0x7f

// watchRun is parseRun, and shows the field's watch what the kernel took. The cells that it leaves are seen as they are read.
func (p *textPiece) watchRun(numbers []float64, field *reading, rows []uint32) bool {
	if !field.polled && !field.watchesMarks() {
		return p.parseRun(numbers, field, rows, field.decimal)
	}
	e := field.seen
	onlyWhole := !field.polled && e.marks == marks{}
	decimal := field.decimal
	if onlyWhole {
		decimal = noMark
	}
	all := p.parseRun(numbers, field, rows, decimal)
	if onlyWhole && e.hundreds {
		return all
	}
	for r, value := range numbers {
		if onlyWhole && e.showsNothingNew(value) || math.IsNaN(value) {
			continue
		}
		end := int(rows[r]) + field.Column
		switch written := p.written(end); {
		case field.polled:
			field.poll(p.cell(end))
		case e.doubtsAgain(written, value, decimal):
		case countDigits(written) == len(written):
			e.takeDigits(written)
		case e.proven():
			return all
		default:
			e.take(field.notation, p.cell(end))
		}
	}
	return all
}

// watchBystanders takes in the marks of the columns that the pass does not read as numbers.
func (p *textPiece) watchBystanders() {
	for k, column := range p.bystanding {
		e := &p.bystanders[k]
		for cell := range p.cells(column) {
			e.takeMarks(&p.part.notation, cell)
		}
	}
}
