package spell

import (
	"cmp"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
)

// decimalComma decides a column's decimal mark. Its own cells come first, then
// the other columns, then its usual spelling, and last the separator.
func (n *Notation) decimalComma(e *evidence, usual read.Spelling) bool {
	file := n.Marks
	switch {
	case n.given.Decimal != "":
		return n.given.Decimal == ","
	case e.mixed(): // the rarer is the error
		votes := e.count()
		return votes.commas > votes.points
	case e.proven():
		return e.comma > 0
	case file.point > 0 && file.comma > 0:
		return e.doubtfulPoint > 0 // either way, a doubtful number is then an error
	case file.point+file.comma > 0:
		return file.comma > 0
	case usual.Thousands != "":
		return usual.Thousands == "."
	case e.doubtfulPoint > 0: // one writer of decimals does not write both 950 and 1.200
		return e.padded && (e.hundreds || n.Between == ';' && e.whole)
	}
	return usual.Decimal == "," && e.doubtfulComma > 0 || n.Between == ';' && file.doubtfulPoint == 0
}

// spell returns how to read a column.
func (n *Notation) spell(e *evidence, usual read.Spelling) read.Spelling {
	s := n.spellDates(e, usual)
	s.Thousands = n.given.Thousands
	s.Unit = e.unit
	money := e.unit != "" && e.unit != percent
	if n.decimalComma(e, usual) {
		s.Decimal = ","
		if e.groupPoint+n.Marks.groupPoint > 0 || usual.Thousands == "." || money && n.Marks.point == 0 {
			s.Thousands = cmp.Or(s.Thousands, ".")
		}
	} else if e.point+e.groupComma > 0 || usual.Thousands == "," || n.Marks.comma == 0 && (n.Marks.point > 0 || n.Between == ',' || money) {
		s.Thousands = cmp.Or(s.Thousands, ",")
	}
	if usual.Unit != "" && usual.Unit != percent && e.unit != percent {
		s.Unit = usual.Unit
	} else if votes := e.count(); votes.measured() {
		s.Unit = votes.word
	}
	return s
}

// spellDates returns how to read a column's dates. The options come first. The dates can prove an order,
// so they come before the usual spelling there; of the rest they give only a likelihood, and come after it.
func (n *Notation) spellDates(e *evidence, usual read.Spelling) read.Spelling {
	s := read.Spelling{Date: n.given.Date, Packed: n.given.Packed || e.packed || usual.Packed}
	if s.Date == "" && e.open > 0 {
		s.Date = e.order()
	}
	if s.Date == "" && slices.Contains(dateOrders[:], usual.Date) {
		s.Date = usual.Date
	}
	switch {
	case n.given.Packed:
	case e.packed && !usual.Packed, e.packed && usual.Date == "":
		s.Date = read.YearFirst
	case usual.Packed && slices.Contains(dateOrders[:], usual.Date) && e.open == 0:
		s.Date = usual.Date
	}
	if !slices.Contains(shortOrders, usual.Short) { // a model's file may hold anything
		usual.Short = ""
	}
	if e.hasShort() || e.trailing == (yearSet{}) { // an option for short dates must not mislead a column of whole ones
		s.Short = cmp.Or(n.given.Short, usual.Short, e.short.order())
	}
	s.FirstYear = cmp.Or(n.given.FirstYear, max(usual.FirstYear, 0), e.firstYear(s))
	return s
}

func (n *Notation) reading(field read.Field, prior Prior, e *evidence, usual read.Spelling) Reading {
	s := n.spell(e, usual)
	if field.Fitted && usual.FirstYear == 0 && n.given.FirstYear == 0 && !hasNoYear(s.Short) {
		s.FirstYear = posixFirstYear
	}
	if field.Fitted && s.Short == "" && e.short.monthFirst { // as every model that does not say has read Jan-24
		s.Short = read.MonthYear
	}
	// Bare numbers may go with a currency, as they may within a file. Any other unit holds for every file, and for a model.
	worded := s.Unit != "" && s.Unit != e.unit
	if prior.FixedUnit != nil && (*prior.FixedUnit != "" || s.Unit == percent || worded) {
		s.Unit = *prior.FixedUnit
	}
	r := Reading{Notation: n, Field: field, Prior: prior, Spelling: s, decimal: cmp.Or(s.Decimal, ".")[0]}
	r.Usual = usual
	if !field.Fitted && n.given.FirstYear == 0 && !hasNoYear(s.Short) {
		r.likelyFirstYear = e.firstYear(s)
	}
	r.affixes = r.findAffixes()
	return r
}

// shown returns the part of a spelling that the column's cells make use of.
func (e *evidence) shown(s read.Spelling, kind read.Kind) read.Spelling {
	switch {
	case kind == read.Time:
		return e.shownOfDates(s)
	case kind != read.Number:
		return read.Spelling{}
	}
	shown := read.Spelling{Unit: s.Unit}
	if s.Decimal == "," && e.comma+e.doubtfulComma+e.doubtfulPoint > 0 {
		shown.Decimal = ","
	}
	if s.Thousands == "." && e.groupPoint+e.doubtfulPoint > 0 || s.Thousands == "," && e.groupComma+e.doubtfulComma > 0 {
		shown.Thousands = s.Thousands
	}
	return shown
}

func (e *evidence) shownOfDates(s read.Spelling) read.Spelling {
	shown := read.Spelling{Packed: e.packed}
	if e.open > 0 || e.packed {
		shown.Date = s.Date
	}
	if e.hasShort() || e.packed && s.Date == "" {
		shown.Short = s.Short
	}
	if hasNoYear(shown.Short) || e.years(shown) != (yearSet{}) {
		shown.FirstYear = s.FirstYear
	}
	return shown
}

// Guess returns the reading of a column as numbers, going by some of its cells.
func (n *Notation) Guess(cells iter.Seq[[]byte]) Reading {
	var e evidence
	if marks, plain := n.allPlainMarks(cells); plain && (marks.point > 0 || marks.doubtfulPoint == 0) {
		e.Marks = marks // no other evidence could change the reading
	} else {
		e.glance(n, cells)
	}
	return n.reading(read.Field{Kind: read.Number}, Prior{}, &e, read.Spelling{})
}

// allPlainMarks is plainMarks for all the cells that are not missing.
func (n *Notation) allPlainMarks(cells iter.Seq[[]byte]) (total Marks, plain bool) {
	for cell := range cells {
		if n.missing(cell) {
			continue
		}
		m, plain := plainMarks(cell)
		if !plain {
			return total, false
		}
		total.Add(m)
	}
	return total, true
}
