package words

// Defused returns text that a spreadsheet will not run as a formula.
func Defused(text string) string {
	if IsFormula([]byte(text)) {
		return "'" + text
	}
	return text
}

// IsFormula reports whether a spreadsheet would run the cell. A signed number is not run.
func IsFormula(cell []byte) bool {
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	if len(cell) == 0 {
		return false
	}
	switch cell[0] {
	case '=', '@', '\t', '\r':
		return true
	case '+', '-':
		for i := 1; i < len(cell); i++ {
			if !continuesNumber(cell[:i], cell[i]) {
				return true
			}
		}
	}
	return false
}

// continuesNumber reports whether a byte may follow the start of a signed number.
func continuesNumber(start []byte, b byte) bool {
	last := start[len(start)-1]
	switch b {
	case '.', ',', '%', ' ':
		return true
	case 'e', 'E':
		if last == '.' { // as in -1.e5
			last = start[len(start)-2]
		}
		return '0' <= last && last <= '9'
	case '+', '-':
		return last == 'e' || last == 'E'
	}
	return '0' <= b && b <= '9'
}
