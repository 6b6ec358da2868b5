package design

// Category divides the rows by level. The levels are those of a column, or the values of an expression.
type Category struct {
	Name string
	// Input is the column's position in Design.Inputs, or −1 for an expression.
	Input int
}

// Uses returns the inputs that the category depends on.
func (c *Category) Uses() []int { return []int{c.Input} }

// InputLevels returns the levels of an input, by which Values number it. They are nil for a number.
func (l *Layout) InputLevels(input int) *Dictionary {
	for c := range l.Categories {
		if l.Categories[c].Input == input {
			return l.Levels[c]
		}
	}
	return nil
}
