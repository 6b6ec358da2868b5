package words

import (
	"bytes"
	"slices"
)

// needsQuotes marks the bytes that a reader might take for the end of a cell.
var needsQuotes = [256]bool{',': true, '"': true, '\r': true, '\n': true, ';': true, '\t': true}

// AppendCell appends a cell of CSV. Unless it is verbatim, text that a spreadsheet would run gets a leading apostrophe.
func AppendCell(text, cell []byte, verbatim bool) []byte {
	if isPlainNumber(cell) {
		return append(text, cell...)
	}
	quoted := wantsQuotes(cell)
	if quoted {
		text = append(text, '"')
		cell = bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))
	}
	if !verbatim && IsFormula(cell) {
		text = append(text, '\'')
	}
	text = append(text, cell...)
	if quoted {
		text = append(text, '"')
	}
	return text
}

// IsPlainCell reports whether [AppendCell] would leave a cell as it is, verbatim or not.
func IsPlainCell(cell []byte) bool { return !wantsQuotes(cell) && !IsFormula(cell) }

func wantsQuotes(cell []byte) bool {
	return slices.ContainsFunc(cell, func(b byte) bool { return needsQuotes[b] })
}

// isPlainNumber reports whether a cell is only digits and points, after any minus sign.
func isPlainNumber(cell []byte) bool {
	if len(cell) > 0 && cell[0] == '-' {
		cell = cell[1:]
	}
	for _, b := range cell {
		if (b < '0' || b > '9') && b != '.' {
			return false
		}
	}
	return true
}
