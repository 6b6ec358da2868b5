package spell

import (
	"bytes"
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/regress/regress/internal/read"
)

// evidence is what the cells of a column show of its kind and its spelling.
// Whether a count is 0 depends only on which values the column has.
type evidence struct {
	Ballot
	unit, otherUnit string // percent signs or currencies

	Marks
	whole, hundreds, padded bool // it has such numbers as 7, as 950, and as 1.200

	dateEvidence

	complete bool // no cell is left to see
}

// clone returns a copy that can see more, or no evidence for nil.
func (e *evidence) clone() *evidence {
	if e == nil {
		return &evidence{}
	}
	c := *e
	c.voters = slices.Clone(e.voters)
	return &c
}

// absorb adds what other cells of the column have shown.
func (e *evidence) absorb(other *evidence) {
	e.Merge(&other.Ballot)
	e.Add(other.Marks)
	e.takeUnit(other.unit)
	e.takeUnit(other.otherUnit)
	e.whole = e.whole || other.whole
	e.hundreds = e.hundreds || other.hundreds
	e.padded = e.padded || other.padded
	e.absorbDates(&other.dateEvidence)
}

// proven reports whether some number reads with only one decimal mark.
func (e *evidence) proven() bool { return e != nil && e.point+e.comma > 0 }

// provenMark returns the decimal mark that some number needs, or 0.
func (e *evidence) provenMark() byte {
	switch {
	case e.point > 0:
		return '.'
	case e.comma > 0:
		return ','
	}
	return 0
}

// mixed reports whether the numbers have both decimal marks, so that no more of them can change what they show.
func (e *evidence) mixed() bool { return e.point > 0 && e.comma > 0 }

// glance takes in cells until it has seen enough for a first guess.
func (e *evidence) glance(n *Notation, cells iter.Seq[[]byte]) {
	taken := 0
	for cell := range cells {
		cell = bytes.TrimSpace(cell)
		enough := len(e.voters) >= enoughVoters
		if enough && countDigits(cell) == len(cell) {
			e.takeDigits(cell)
			continue
		}
		if enough && e.isPlainDoubt(cell) {
			continue
		}
		voters := len(e.voters)
		e.takeNew(n, cell)
		taken++
		// A count of the votes is too expensive to make for each cell.
		if due := voters < enoughVoters || taken%enoughVoters == 0; due && len(e.voters) >= enoughVoters && e.suffices() {
			return
		}
	}
}

func (e *evidence) suffices() bool {
	kind := e.Kind()
	return kind == read.Text || kind == read.Number && e.proven() || kind == read.Time && !e.unordered() && !e.short.any()
}

// observe takes in every cell.
func (e *evidence) observe(n *Notation, cells iter.Seq[[]byte]) {
	for cell := range cells {
		cell = bytes.TrimSpace(cell)
		// Once the mark is known, a plain number can add nothing but its vote.
		if e.point > 0 && isPlain(cell) || countDigits(cell) == len(cell) {
			e.takeDigits(cell)
			if _, admitted := e.place(hashOf(cell)); !admitted {
				continue
			}
		}
		e.takeNew(n, cell)
	}
}

// isPlain reports whether a cell is digits, perhaps with a minus sign and one point.
func isPlain(cell []byte) bool {
	whole, fraction, _ := bytes.Cut(bytes.TrimPrefix(cell, []byte("-")), []byte("."))
	return countDigits(whole) == len(whole) && countDigits(fraction) == len(fraction)
}

// isPlainDoubt reports whether a cell is one more such as 1.234.
func (e *evidence) isPlainDoubt(cell []byte) bool {
	point := len(cell) - len(".234")
	if e.doubtfulPoint == 0 || point < 1 || point > 3 || cell[0] == '0' || !e.padded && cell[len(cell)-1] == '0' {
		return false
	}
	return countDigits(cell) == point && cell[point] == '.' && countDigits(cell[point+1:]) == 3
}

// takeNew is take, unless the cell has voted already.
func (e *evidence) takeNew(n *Notation, cell []byte) {
	if len(e.voters) < mostVoters {
		if _, admitted := e.place(hashOf(cell)); !admitted {
			return
		}
	}
	e.take(n, cell)
}

// take takes in a trimmed cell.
func (e *evidence) take(n *Notation, cell []byte) {
	if n.missing(cell) {
		return
	}
	e.takeDigits(cell)
	v := e.inspect(n, cell)
	v.hash = hashOf(cell)
	if v.vote == forText {
		v.text = string(cell[:min(len(cell), 64)])
	}
	e.addVoter(v)
}

// takeDigits takes in what a cell of nothing but digits shows of the marks.
func (e *evidence) takeDigits(cell []byte) {
	if len(cell) == 0 || countDigits(cell) < len(cell) {
		return
	}
	e.whole = e.whole || string(cell) != "0"
	e.hundreds = e.hundreds || len(cell) == 3 && string(cell) != "999" // which is more likely a code for a missing value
}

// inspect takes in a cell's spelling, and returns its vote.
func (e *evidence) inspect(n *Notation, cell []byte) voter {
	if value, ok := parseWord(cell); ok {
		if math.IsInf(value, 0) {
			return voter{vote: forNumber}
		}
		return voter{vote: forTruth}
	}
	if n.given.Packed && new(stamp).readPacked(cell, cmp.Or(n.given.Date, n.given.Short)) {
		e.packed = true
		return voter{vote: forTime}
	}
	f, ok := parseFigure(cell)
	if m, valid := f.marks(); ok && valid {
		e.takeFigure(&f, m)
		v := f.voter(m != Marks{})
		if n.findsPacked && looksPacked(cell) {
			e.packed = true
			v.vote = forPacked
		}
		if m.point > 0 {
			v.decimal = '.'
		} else if m.comma > 0 {
			v.decimal = ','
		}
		return v
	}
	var s stamp
	if !s.read(cell, &n.given) || !s.exists() || s.season() && n.given.Short == "" {
		kind, m := n.Classify(bytes.TrimFunc(cell, func(r rune) bool { return r < '0' || r > '9' }))
		return voter{vote: forText, lookalike: kind == read.Time && !s.season() || m != Marks{}}
	}
	e.takeDate(&s)
	return voter{vote: forTime}
}

func (f *figure) voter(fraction bool) voter {
	if !f.worded() {
		return voter{vote: forNumber, serial: countDigits(f.digits) == 5 && (f.digits[0] == '3' || f.digits[0] == '4')}
	}
	return voter{
		vote:      forMeasure,
		text:      string(f.unit),
		label:     len(f.unit) == 1 && f.unit[0] <= 'Z' && !f.spaced && !fraction,
		fraction:  f.spaced && fraction,
		lookalike: fraction && isDigit(f.digits[len(f.digits)-1]),
		symbol:    f.spaced && !IsPlainWord(string(f.unit)),
	}
}

func (e *evidence) takeFigure(f *figure, m Marks) {
	if !f.worded() && bytes.ContainsAny(f.digits, "123456789") { // 0 is the same in any unit
		e.takeUnit(string(f.unit))
	}
	e.Add(m)
	e.whole = e.whole || m == Marks{} && string(f.digits) != "0"
	e.padded = e.padded || m.doubtfulPoint > 0 && bytes.HasSuffix(f.digits, []byte("0"))
}

func (e *evidence) takeUnit(unit string) {
	switch {
	case e.unit == "":
		e.unit = unit
	case unit != e.unit && e.otherUnit == "":
		e.otherUnit = unit
	}
}
