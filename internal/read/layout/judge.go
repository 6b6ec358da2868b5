package layout

import "slices"

// Ends says which ends of the table a ledger has seen.
type Ends struct{ Top, Foot bool }

// Close judges the entries, and returns those that are not plainly data.
func (g *Ledger) Close(seen Ends) (totals Totals) {
	if seen.Foot && g.last.line > g.entries[len(g.entries)-1].line {
		g.entries = append(g.entries, g.last)
	}
	foot := len(g.entries)
	if seen.Foot && foot > 1 {
		foot = g.startOfRun(foot - 1)
	}
	for i := foot; i < len(g.entries); i++ {
		g.entries[i].atFoot = true
	}
	g.entries = append(g.entries, g.boundary())

	// Totals of totals add up only once the lower ones are out of the sums.
	const levels = 4
	for level := 0; level < levels && g.judgeByLabel(seen); level++ {
		g.deductTotals()
	}
	g.judgeFoot(foot, seen)
	for _, e := range g.entries[1 : len(g.entries)-1] {
		if e.verdict != data || e.statistic == total {
			totals = append(totals, Suspect{Line: e.line, verdict: e.verdict, label: e.label, atFoot: e.atFoot})
		}
	}
	return totals
}

// startOfRun returns the first of the adjacent rows, such as Min, Max and Mean, that end in an entry.
func (g *Ledger) startOfRun(i int) int {
	const longest = 8
	follows := func(upper, lower *entry) bool { return upper.isWord() && lower.isWord() && upper.row+1 == lower.row }
	start := i
	for start > max(i-longest, 1) && follows(&g.entries[start-1], &g.entries[start]) {
		start--
	}
	return start
}

// ballot is the vote of the entries that share a label.
type ballot struct {
	lead    int // those that add up, less those that do not
	telling int // those of which any digits agree
	rows    int // the entries, and their sections
	digits  float64
}

func (b ballot) with(m match) ballot {
	return ballot{b.lead + vote(m.holds), b.telling + count(m.digits > 0), b.rows + m.rows + 1, b.digits + m.digits}
}

// judgeByLabel lets the entries that share a label vote. It reports whether that found any more totals.
func (g *Ledger) judgeByLabel(seen Ends) (found bool) {
	entries := g.entries[1 : len(g.entries)-1]
	matches := make([]match, len(entries))
	ballots := map[label]ballot{}
	for i, e := range entries {
		if e.verdict == summed {
			continue
		}
		matches[i] = g.findSection(i + 1)
		if matches[i].holds || e.statistic != unlabelled { // a row with no label is an entry by its numbers alone
			ballots[e.label] = ballots[e.label].with(matches[i])
		}
	}
	for i := range entries {
		e := &entries[i]
		if e.verdict == summed {
			continue
		}
		b := ballots[e.label]
		if e.statistic == unlabelled {
			e.verdict = g.judgeUnlabelled(e, matches[i], b, seen)
		} else {
			e.verdict = e.judgeLabelled(b, seen)
		}
		found = found || e.verdict == summed
	}
	return found
}

func (e *entry) judgeLabelled(b ballot, seen Ends) verdict {
	further := max(min(b.lead, b.telling)-1, 0) // each further row that adds up is as telling as a digit
	switch {
	case b.lead > 0 && b.digits+float64(further) >= e.digitsNeeded(false):
		return summed
	case e.statistic == total && (b.lead == 0 || e.isPlain() && seen != Ends{Top: true, Foot: true}):
		return doubtful
	case e.isPlain() || further > 0:
		return suspicious
	}
	return data
}

// judgeUnlabelled asks for twice the digits, unless the rows cut the whole table into sections.
func (g *Ledger) judgeUnlabelled(e *entry, m match, b ballot, seen Ends) verdict {
	leftOver := g.running.rows - b.rows // a grand total may be
	cutUp := b.lead > 1 && (!seen.Foot || leftOver == 0 || leftOver == 1)
	needed := e.digitsNeeded(false)
	switch {
	case !m.holds:
		return data
	case cutUp && b.digits >= needed || m.digits >= 1 && b.digits >= 2*needed:
		return summed
	case cutUp && b.telling > 1 || m.digits >= needed:
		return suspicious
	}
	return data
}

// deductTotals takes the new totals out of the tallies below them.
func (g *Ledger) deductTotals() {
	deducted := tally{columns: make([]sum, len(g.columns))}
	for i := range g.entries {
		e := &g.entries[i]
		e.above.rows -= deducted.rows
		for k, s := range deducted.columns {
			e.above.columns[k] = e.above.columns[k].minus(s)
		}
		if e.verdict == summed && e.counted {
			deducted.add(e.numbers)
			e.counted = false
		}
	}
}

// judgeFoot judges the last rows one by one. Statistics such as Median go with the totals that they stand beside.
func (g *Ledger) judgeFoot(foot int, seen Ends) {
	last := len(g.entries) - 2
	for i := foot; i <= last; i++ {
		e := &g.entries[i]
		judgedWithout := func(below entry) bool { return below.verdict == summed && g.compare(&below, 0, i).holds }
		if e.verdict == summed || slices.ContainsFunc(g.entries[i+1:last+1], judgedWithout) {
			for j := i; j <= last && (j == i || g.entries[j].isWord()); j++ {
				g.entries[j].verdict = summed
			}
		} else if i == last || e.isSumOrMean() {
			e.verdict = max(e.verdict, g.weigh(i, seen.Top))
		}
	}
}

// weigh gives a row at the foot a verdict, by how many signs of totals it has. Whole says that all the rows above it were seen.
func (g *Ledger) weigh(i int, whole bool) verdict {
	e := g.entries[i]
	shares := func(other entry) bool { return other.label == e.label && other.row != e.row && other.verdict != summed }
	if slices.ContainsFunc(g.entries, shares) {
		e.label = label{} // it is a level, and says nothing
	}
	m := g.compare(&e, 0, i)
	signs := count(m.blanks > 0 || e.statistic == blank)
	switch {
	case m.holds && m.digits >= e.digitsNeeded(true):
		return summed
	case e.isSumOrMean():
		signs += 1 + count(e.statistic == total && m.outweighed > 0) + count(!whole)
	case whole:
		signs = count(m.longSums > 0)
	case 2*m.towering >= m.numbers && m.towering > 0 || m.outweighed > 1:
		signs = max(signs+min(m.outweighed, 2), 1)
	default:
		signs = 0
	}
	return min(verdict(signs), summed)
}
