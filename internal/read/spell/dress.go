package spell

import (
	"bytes"
	"slices"
	"strings"
)

// dress is what surrounds a column's numbers, and can be taken off without
// parsing them. A cell that is no plain number without it goes to [Reading.Number].
type dress struct {
	before, after string // the unit, on each side where it may stand
	percent       bool
}

func (r *Reading) dress() dress {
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

// AppendBare appends a cell without its blanks and its unit, or nothing if that would hide a fault.
func (r *Reading) AppendBare(dst, cell []byte) []byte { return r.worn.appendBare(dst, cell) }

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
