package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/regress/regress/internal/num/kernel"
)

// dress is what surrounds a column's numbers, and can be taken off without
// parsing them. A cell that is no plain number without it goes to [reading.number].
type dress struct {
	before, after string // the unit, on each side where it may stand
	percent       bool
}

func (r *reading) dress() dress {
	d := dress{percent: r.Unit == percent}
	hasUnit := func(cell string) bool {
		f, ok := parseFigure([]byte(cell))
		return ok && string(f.unit) == r.Unit
	}
	if r.Unit == "" || slices.ContainsFunc(r.missingNumber, func(word string) bool { return strings.Contains(word, r.Unit) }) {
		return d
	}
	if hasUnit(r.Unit + "1") {
		d.before = r.Unit
	}
	if hasUnit("1" + r.Unit) {
		d.after = r.Unit
	}
	return d
}

// appendBare appends a cell without its blanks and its unit, or nothing if that would lose a fault.
func (d *dress) appendBare(dst, cell []byte) []byte {
	if cell = trimBlanks(cell); len(cell) == 0 {
		return dst
	}
	start, sign, hasUnit := len(dst), count(cell[0] == '-'), true
	switch {
	case startsWith(cell[sign:], d.before):
		dst, cell = append(dst, '-')[:start+sign], trimBlanks(cell[sign+len(d.before):])
	case startsWith(cell[max(len(cell)-len(d.after), 0):], d.after):
		cell = trimBlanks(cell[:len(cell)-len(d.after)])
	default:
		hasUnit = false
	}
	if len(cell) == 0 || cell[0] == '"' || d.percent && !hasUnit { // the kernel would take quotes off
		return dst[:start]
	}
	if dst = append(dst, cell...); d.percent {
		dst = append(dst, hundredths...)
	}
	return dst
}

func startsWith(text []byte, unit string) bool {
	return unit != "" && len(text) >= len(unit) && text[0] == unit[0] && (len(unit) == 1 || bytes.HasPrefix(text, []byte(unit)))
}

func trimBlanks(cell []byte) []byte {
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	for len(cell) > 0 && cell[len(cell)-1] == ' ' {
		cell = cell[:len(cell)-1]
	}
	return cell
}

// parseRun gives a run of cells to the number kernel, undressed if the first needs it.
// It reports whether the kernel took them all; the others are NaN.
func (p *textPiece) parseRun(numbers []float64, field *reading, rows []uint32, decimal byte) bool {
	first := p.written(int(rows[0]) + field.Column)
	if field.Unit == "" && (len(first) == 0 || first[0] != ' ' && first[len(first)-1] != ' ') {
		return kernel.ParseDecimals(numbers, p.text, p.ends[field.Column:], rows, decimal)
	}
	var ends, order [kernel.DecimalsRun + 1]uint32
	text := slices.Grow(p.bare[:0], margin)[:margin]
	ends[0] = margin - 1
	for r, at := range rows {
		text = append(field.worn.appendBare(text, p.unquote(p.written(int(at)+field.Column))), '\n')
		ends[r+1], order[r] = uint32(len(text)-1), uint32(r)
	}
	p.bare = text
	return kernel.ParseDecimals(numbers, text, ends[:], order[:len(rows)], decimal)
}
