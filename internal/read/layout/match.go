package layout

import "math"

// match counts the numbers of an entry, by how they stand to a section of rows.
type match struct {
	// Holds says that they are the section's sums or means, as far as the entry's label asks for that.
	holds bool
	// Digits is how many agree, less those that the search explains. So chance would do as well once in 10^digits times.
	digits float64

	rows                 int // of the section
	numbers, sums, means int
	longSums             int // of three terms or more
	blanks               int // cells that are empty, as none of the section's is
	towering, outweighed int // numbers far above each of the section's, and above all of them together
}

// findSection returns the match of an entry with the section that it sums up, if there is one. A section reaches to an end
// of the table, or to a near entry that is totals too or has the same label. Only a Total may stand above its section.
func (g *Ledger) findSection(i int) match {
	const near = 64
	e := &g.entries[i]
	if e.isWord() && g.kinds[e.column].Numeric() {
		return match{holds: true, digits: math.Inf(1)} // no row of data has text there
	}
	start := g.startOfRun(i)
	var m match
	var tried float64
	reaches := func(j int) bool {
		switch other := &g.entries[j]; {
		case other.verdict != summed && other.statistic != total && other.label != e.label:
			return false
		case j < i:
			if m = g.compare(e, j, i); !m.holds && j < start && start < i {
				m = g.compare(e, j, start)
			}
		case j > i && e.statistic == total:
			m = g.compare(e, i, j)
		default:
			return false
		}
		tried++
		m.digits -= math.Log10(tried) // any section could have matched
		return m.holds
	}
	last := len(g.entries) - 1
	for j := min(i+near, last); j > max(i-near, 0); j-- {
		if reaches(j) {
			return m
		}
	}
	if reaches(0) || reaches(last) {
		return m
	}
	return match{}
}

// compare matches an entry with the rows between two entries.
func (g *Ledger) compare(e *entry, from, to int) (m match) {
	start, end := &g.entries[from], &g.entries[to]
	m.rows = end.above.rows - start.above.rows - count(start.counted)
	grand := e.atFoot && from == 0 // it stands where totals are expected
	var slack float64
	if grand && e.isSumOrMean() {
		slack = 0.005
	}
	for k, x := range e.numbers {
		s := end.above.columns[k].minus(start.below(k))
		m.blanks += count(math.IsNaN(x) && s.numbers == m.rows)
		if math.IsNaN(x) || x == 0 && s.total == 0 {
			continue
		}
		m.numbers++
		size, greatest := math.Abs(x), e.greatest[k]
		m.towering += count(s.terms >= 3 && size > 3*greatest)
		m.outweighed += count(s.terms > 0 && size > greatest && size >= math.Abs(s.total))
		if digits, isSum := g.columns[k].asSum(x, s, slack); isSum {
			m.sums++
			m.longSums += count(s.terms >= 3 && size > greatest)
			m.digits += digits * e.credit(size, greatest, s.terms, g.columns[k].signed)
		} else if digits, isMean := g.columns[k].asMean(x, s, slack); isMean {
			m.means++
			m.digits += digits
		}
	}
	m.digits -= math.Log10(float64(1 + m.numbers - m.sums - m.means)) // any column could have matched
	if e.statistic == unlabelled && !e.atFoot {
		m.digits -= math.Log10(float64(max(m.rows, 1))) // and so could any row
	}
	m.holds = m.bearsOut(e.statistic, grand)
	return m
}

// credit returns the share of its digits that count, in a sum of some terms.
func (e *entry) credit(size, greatest float64, terms int, signed bool) float64 {
	switch {
	case terms < 2:
		return 0
	case e.statistic != unlabelled:
		return 1
	case terms == 2 || math.Abs(size-2*greatest) <= mostRounding*size: // data may well run 1, 2, 3, 5, or 1, 1, 2, 4, 8
		return 0
	case size <= (1+mostRounding)*greatest || signed && size < 1.5*greatest: // such a sum looks like data
		return 0.5
	}
	return 1
}

// bearsOut asks for half of the numbers, since the others may be rates or keys. One will do for a grand total, or if it is long.
func (m match) bearsOut(s statistic, grand bool) bool {
	most := func(n int) bool { return n > 0 && (2*n >= m.numbers || grand) }
	switch {
	case m.rows == 1: // a section of one row repeats it
		return m.sums == m.numbers && s != unlabelled
	case s == mean:
		return most(m.means)
	case s == total:
		return m.numbers == 0 || most(m.sums) || m.sums > 0 && m.digits >= 2
	}
	return most(m.sums+m.means) && (m.sums > 0 || m.means > 1 && s != unlabelled)
}

// digitsNeeded returns how many must agree, in all the rows that share an entry's label. The less it says, the more.
func (e *entry) digitsNeeded(alone bool) float64 {
	atFoot := alone && e.atFoot
	switch {
	case e.statistic == total || e.statistic == mean && atFoot:
		return math.Inf(-1)
	case e.statistic != unlabelled:
		return 1.5 - 0.6*float64(count(atFoot))
	}
	return 3.5 - 1.7*float64(count(atFoot))
}
