package spell

import (
	"bytes"
	"slices"
	"strings"
)

// affixes is the unit around a column's numbers, which can be taken off without
// parsing them. A cell that is no plain number without it goes to [Reading.Number].
type affixes struct {
	before, after string // the unit, on each side where it may stand
	percent       bool
}

func (r *Reading) findAffixes() affixes {
	a := affixes{percent: r.Unit == percent}
	hasUnit := func(cell string) bool {
		f, ok := parseFigure([]byte(cell))
		return ok && string(f.unit) == r.Unit
	}
	if r.Unit == "" || slices.ContainsFunc(r.missingNumber, func(word string) bool { return strings.Contains(word, r.Unit) }) {
		return a
	}
	if hasUnit(r.Unit + "1") {
		a.before = r.Unit
	}
	if hasUnit("1" + r.Unit) {
		a.after = r.Unit
	}
	return a
}

// appendBare appends a cell without its blanks and its unit, or nothing if that would lose a fault.
func (a *affixes) appendBare(dst, cell []byte) []byte {
	if cell = trimBlanks(cell); len(cell) == 0 {
		return dst
	}
	start := len(dst)
	sign := count(cell[0] == '-') // the length of the sign
	hasUnit := true
	switch {
	case startsWith(cell[sign:], a.before):
		if sign > 0 {
			dst = append(dst, '-')
		}
		cell = trimBlanks(cell[sign+len(a.before):])
	case startsWith(cell[max(len(cell)-len(a.after), 0):], a.after):
		cell = trimBlanks(cell[:len(cell)-len(a.after)])
	default:
		hasUnit = false
	}
	if len(cell) == 0 || cell[0] == '"' || a.percent && !hasUnit { // the kernel would take quotes off
		return dst[:start]
	}
	dst = append(dst, cell...)
	if a.percent {
		dst = append(dst, hundredths...)
	}
	return dst
}

// AppendBare appends a cell without its blanks and its unit, or nothing if that would hide a fault.
func (r *Reading) AppendBare(dst, cell []byte) []byte { return r.affixes.appendBare(dst, cell) }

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
