package spell

import "math"

// Run is some cells of one column of a text, as the number kernel takes them.
// Cell r lies between the ends Rows[r] and Rows[r]+1.
type Run struct {
	Text []byte
	Ends []uint32
	Rows []uint32
}

// noMark is a decimal mark that no number has, so that the kernel takes only whole ones.
const noMark = 0x7f

// WatchesRuns reports whether the numbers that the kernel takes could still change the reading.
func (r *Reading) WatchesRuns() bool { return r.polled || r.watchesMarks() }

// DecimalMark returns the column's decimal mark.
func (r *Reading) DecimalMark() byte { return r.decimal }

// WatchedMark returns the decimal mark for the kernel in a watched run. While the column has shown
// only whole numbers, the kernel leaves any other to [Reading.Store], which sees its marks.
func (r *Reading) WatchedMark() byte {
	if !r.polled && r.seen.Marks == (Marks{}) {
		return noMark
	}
	return r.decimal
}

// WatchRun shows the field's watch the numbers that the kernel took from a run, with the
// mark from WatchedMark. The others are NaN. Trimmed returns a cell without its quotes and blanks.
func (r *Reading) WatchRun(numbers []float64, run Run, decimal byte, trimmed func(row int) []byte) {
	e := r.seen
	onlyWhole := decimal == noMark
	if onlyWhole && e.hundreds {
		return
	}
	for row, value := range numbers {
		if onlyWhole && e.showsNothingNew(value) || math.IsNaN(value) {
			continue
		}
		end := run.Rows[row]
		written := run.Text[run.Ends[end]+1 : run.Ends[end+1]]
		switch {
		case r.polled:
			r.poll(trimmed(row))
		case e.doubtsAgain(written, value, decimal):
		case countDigits(written) == len(written):
			e.takeDigits(written)
		case e.proven():
			return
		default:
			e.take(r.Notation, trimmed(row))
		}
	}
}

// showsNothingNew reports whether a plain number is whole, and of a size that has been seen.
func (e *evidence) showsNothingNew(value float64) bool {
	return e.whole && (e.hundreds || value < 100 || value >= 999) || value == 0
}

// doubtsAgain reports whether a plain number is one more such as 1.234.
func (e *evidence) doubtsAgain(cell []byte, value float64, decimal byte) bool {
	n := len(cell)
	if n < len("1.234") || cell[n-4] != decimal || value*value < 1 || value*value >= 1e6 {
		return false
	}
	return decimal == ',' && e.doubtfulComma > 0 || decimal == '.' && e.doubtfulPoint > 0 && (e.padded || cell[n-1] != '0')
}
