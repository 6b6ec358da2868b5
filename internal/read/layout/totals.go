package layout

import (
	"github.com/regress/regress/internal/read"
)

// label reads a record's first cell of text, and returns its column.
func (t *Tail) label(row int) (statistic, int) {
	for j := range min(t.Records.Width(row), len(t.Layout.Names)) {
		if cell := t.Records.Cell(row, j); t.kind(cell) == read.Text {
			return statisticOf(cell), j
		}
	}
	return unlabelled, -1
}

// verdict is what a record at the foot is taken for.
type verdict int

const (
	surelyData verdict = iota
	likelyData
	undecided
	surelyTotals
)

// judge tells whether a record sums up those above it. A label alone is not
// enough, since Total and Average are also names and grades.
func (t *Tail) judge(row int) (verdict, error) {
	if row < 2 && t.Whole {
		return surelyData, nil
	}
	label, column := t.label(row)
	tallies := t.tallyAbove(row, label != unlabelled)
	if label != unlabelled && column < len(tallies) && tallies[column].amongValues {
		return surelyTotals, nil
	}
	weigh := func(whole bool) verdict {
		s := gatherSigns(tallies)
		switch {
		case label != unlabelled && column < len(tallies) && tallies[column].repeated:
			return surelyData
		case label != total && label != mean:
			return s.judgeSums(label != unlabelled, whole)
		case s.numbers == 0 || t.Records.Width(row) < len(t.Layout.Names):
			return surelyTotals
		default:
			return s.judgeLabelled(label, whole)
		}
	}
	// Of a long text only the last rows are at hand. If they leave a doubt, it is read again, unless it is a stream that was not kept.
	if v := weigh(t.Whole); t.Whole || v == surelyData || v == surelyTotals || t.Earlier == nil {
		return v, nil
	}
	for earlier, err := range t.Earlier {
		if err != nil {
			return surelyData, err
		}
		for j := range tallies {
			tallies[j].add(earlier(j))
		}
	}
	return weigh(true), nil
}

// signs counts the cells of a record that give totals away.
type signs struct {
	numbers   int
	blanks    int // where no cell above is
	strangers int // text that no cell above has

	nearSums, nearMeans  int // enough to bear a label out
	sums                 int // that need no label
	exactSums, longSums  int // of those; the long have three digits or more
	terms                int // in the longest sum, even one that doubling explains
	towering, outweighed int // far above each cell, and above all of them together
}

func gatherSigns(tallies []tally) (s signs) {
	for i := range tallies {
		t := &tallies[i]
		s.blanks += count(len(t.own) == 0 && !t.gaps)
		s.strangers += count(t.isText && !t.repeated)
		s.numbers += count(t.isNumber)
		if t.terms == 0 {
			continue
		}
		s.nearSums += count(t.nearSum())
		s.nearMeans += count(t.nearMean())
		s.towering += count(t.towers())
		s.outweighed += count(t.outweighs())
		if !t.isSum() {
			continue
		}
		s.terms = max(s.terms, t.terms)
		if !t.doubles() {
			s.sums++
			s.exactSums += count(t.isExactSum())
			s.longSums += count(hasThreeDigits(t.value))
		}
	}
	return s
}

// judgeLabelled is for a row that is called Total or Mean. Whole says that every row above was seen.
func (s signs) judgeLabelled(label statistic, whole bool) verdict {
	looksSummed := s.nearSums > 0 || s.outweighed > 0 && (s.blanks > 0 || !whole)
	switch {
	case label == total && looksSummed, label == mean && s.nearMeans > 0:
		return surelyTotals
	case s.blanks > 0, label == total && s.outweighed > 0, label == mean && !whole:
		return undecided
	}
	return likelyData
}

// judgeSums is for any other row. A label such as All only hints at totals.
func (s signs) judgeSums(hinted, whole bool) verdict {
	if !whole {
		switch {
		case s.towering == 0 || 2*s.towering < s.numbers && s.outweighed < 2:
			return surelyData
		case s.outweighed > 1 && s.blanks > 0:
			return surelyTotals
		case s.outweighed > 1 || s.outweighed > 0 && s.blanks > 0:
			return undecided
		}
		return likelyData // it may only be an outlier
	}
	// By chance, 1, 2, 3 ends in its sum. The more terms and digits a sum has, the fewer other signs it needs.
	firm := s.sums > 1 || s.exactSums > 0
	switch {
	case s.terms < 3:
		return surelyData
	case firm && (hinted || s.blanks > 0 || s.terms >= 30), s.longSums > 1:
		return surelyTotals
	case s.terms >= 5 && (s.sums > 1 || firm && s.strangers > 0):
		return surelyTotals
	}
	return likelyData
}
