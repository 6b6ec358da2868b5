package spell

import "bytes"

// Marks counts the numbers that show what points and commas mean.
type Marks struct {
	point, comma int // that read only with this decimal mark
	// The doubtful ones, such as 1.234 and 1,234, read with either.
	doubtfulPoint, doubtfulComma int
	groupPoint, groupComma       int // that surely have this mark between thousands
}

// Add adds the counts of other.
func (m *Marks) Add(other Marks) {
	m.point += other.point
	m.comma += other.comma
	m.doubtfulPoint += other.doubtfulPoint
	m.doubtfulComma += other.doubtfulComma
	m.groupPoint += other.groupPoint
	m.groupComma += other.groupComma
}

// StoredMarks returns the marks of numbers that a format stores, whose decimal mark is the point.
func StoredMarks() Marks { return Marks{point: 1} }

// marks returns what a figure shows, and whether it is a number at all.
func (f *figure) marks() (m Marks, valid bool) {
	p, c := f.grouping('.'), f.grouping(',')                     // with a decimal point, and with a decimal comma
	c.valid = c.valid && !bytes.HasSuffix(f.digits, []byte(",")) // 3. is a number, but 3, is prose
	return Marks{
		point: count(p.valid && !c.valid), comma: count(c.valid && !p.valid),
		doubtfulPoint: count(c.doubtful), doubtfulComma: count(p.doubtful),
		groupPoint: count(c.valid && !p.valid && c.mark == '.'), groupComma: count(p.valid && !c.valid && p.mark == ','),
	}, p.valid || c.valid
}

// plainMarks is a quick [figure.marks] for the commonest cells: digits, perhaps with a minus sign and a point.
func plainMarks(cell []byte) (m Marks, plain bool) {
	if len(cell) > 0 {
		cell = cell[count(cell[0] == '-'):] // a branch on the sign would be mispredicted
	}
	lead := countDigits(cell)
	if lead == 0 || lead == len(cell) {
		return m, lead > 0
	}
	fraction := cell[lead+1:]
	doubtful := len(fraction) == 3 && lead <= 3 && cell[0] != '0'
	m = Marks{point: count(!doubtful), doubtfulPoint: count(doubtful)}
	return m, cell[lead] == '.' && countDigits(fraction) == len(fraction)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
