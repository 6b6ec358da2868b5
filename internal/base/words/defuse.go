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
			if !continuesNumber(cell[i-1], cell[i]) {
				return true
			}
		}
	}
	return false
}

// continuesNumber reports whether a byte may follow another in a number.
func continuesNumber(last, b byte) bool {
	switch b {
	case '.', ',', '%', ' ':
		return true
	case 'e', 'E':
		return '0' <= last && last <= '9'
	case '+', '-':
		return last == 'e' || last == 'E'
	}
	return '0' <= b && b <= '9'
}
