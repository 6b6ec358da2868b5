package table

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Spelling is how a column's text writes its numbers or dates. The zero value is the plain way.
type Spelling struct {
	Decimal   string `json:"decimal,omitempty"`   // "," or, for the point, ""
	Thousands string `json:"thousands,omitempty"` // the mark that groups in 1,234 or 1.234
	Unit      string `json:"unit,omitempty"`      // beside each number: "%", "$" or "kg"
	Date      string `json:"date,omitempty"`      // the order of day, month and year: "dmy", "mdy" or "ymd"
	Packed    bool   `json:"packed,omitempty"`    // dates have no marks
	// Codes says that the column names categories, among which 1.10 is not 1.1. A model without it has joined the two.
	Codes bool `json:"codes,omitempty"`
}

// Profile is what a column holds, and how it is written.
type Profile struct {
	Kind     Kind
	Spelling Spelling
	// Unordered says that the column's dates leave the order of day and month open.
	Unordered bool

	ballot *ballot // nil if the file gives the kind
	part   int     // of the table, that it describes
}

// decimalComma decides a column's decimal mark. Its own cells come first, then
// the other columns, then its usual spelling, and last the separator.
func (n *notation) decimalComma(e *evidence, usual Spelling) bool {
	file := n.marks
	switch {
	case n.given.Decimal != "":
		return n.given.Decimal == ","
	case e.point > 0 && e.comma > 0: // the rarer is the error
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
		return e.padded && (e.hundreds || n.between == ';' && e.whole)
	}
	return usual.Decimal == "," && e.doubtfulComma > 0 || n.between == ';' && file.doubtfulPoint == 0
}

// spell returns how to read a column.
func (n *notation) spell(e *evidence, usual Spelling) Spelling {
	s := Spelling{Thousands: n.given.Thousands, Unit: e.unit, Date: n.given.Date, Packed: e.packed || usual.Packed}
	money := e.unit != "" && e.unit != percent
	if n.decimalComma(e, usual) {
		if s.Decimal = ","; e.groupPoint+n.marks.groupPoint > 0 || usual.Thousands == "." || money && n.marks.point == 0 {
			s.Thousands = cmp.Or(s.Thousands, ".")
		}
	} else if e.point+e.groupComma > 0 || usual.Thousands == "," || n.marks.comma == 0 && (n.marks.point > 0 || n.between == ',' || money) {
		s.Thousands = cmp.Or(s.Thousands, ",")
	}
	if usual.Unit != "" && usual.Unit != percent && e.unit != percent {
		s.Unit = usual.Unit
	} else if votes := e.count(); votes.measured() {
		s.Unit = votes.word
	}
	if s.Date == "" && e.open > 0 {
		s.Date = e.order()
	}
	if s.Date == "" && slices.Contains(dateOrders[:], usual.Date) {
		s.Date = usual.Date
	}
	return s
}

func (n *notation) reading(field Field, e *evidence, usual Spelling) reading {
	s := n.spell(e, usual)
	// Bare numbers may go with a currency, as they may within a file. Any other unit holds for every file, and for a model.
	worded := s.Unit != "" && s.Unit != e.unit
	if field.unit != nil && (*field.unit != "" || s.Unit == percent || worded) {
		s.Unit = *field.unit
	}
	r := reading{notation: n, Field: field, Spelling: s, decimal: cmp.Or(s.Decimal, ".")[0]}
	r.Usual = usual
	r.worn = r.dress()
	return r
}

// shown returns the part of a spelling that the column's cells make use of.
func (e *evidence) shown(s Spelling, kind Kind) Spelling {
	switch {
	case kind == Time && (e.open > 0 || e.packed):
		return Spelling{Date: s.Date, Packed: e.packed}
	case kind != Number:
		return Spelling{}
	}
	shown := Spelling{Unit: s.Unit}
	if s.Decimal == "," && e.comma+e.doubtfulComma+e.doubtfulPoint > 0 {
		shown.Decimal = ","
	}
	if s.Thousands == "." && e.groupPoint+e.doubtfulPoint > 0 || s.Thousands == "," && e.groupComma+e.doubtfulComma > 0 {
		shown.Thousands = s.Thousands
	}
	return shown
}

// A sampler yields the cells of some columns, a batch of rows at a time.
type (
	sampler func(columns []int) iter.Seq2[batch, error]
	batch   func(i int) iter.Seq[[]byte]
)

// speller works out how the columns of a part are written, each at most twice.
type speller struct {
	notation
	sample   sampler
	evidence map[int]*evidence
	shown    map[int]Spelling // by the columns of which there may be something to say

	job *job
	// sharesMarks says that the marks of all the part's columns, so many of them, settle those of each.
	sharesMarks   bool
	columns       int
	marksSurveyed bool // and not only taken from the first records
}

func newSpeller(options Options, sample sampler) speller {
	return speller{
		notation: newNotation(options), sample: sample, evidence: map[int]*evidence{}, shown: map[int]Spelling{},
		job: cmp.Or(options.job, &job{}),
	}
}

// survey gathers evidence from the first batch of rows. It reads on only for
// the columns that are still open, which in a thorough job they all are.
func (s *speller) survey(ctx context.Context, columns []int, open func(i int, e *evidence) bool) error {
	see := (*evidence).glance
	if s.job.thorough {
		see = (*evidence).observe
		open = func(int, *evidence) bool { return true }
	}
	var which, own []int
	var found []*evidence
	for i, column := range columns {
		if e := s.evidence[column]; e == nil || !e.complete && open(i, e) {
			which, own, found = append(which, i), append(own, column), append(found, &evidence{})
		}
	}
	if len(own) == 0 {
		return nil
	}
	first, more := true, true
	for cells, err := range s.sample(own) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		more = false
		for k, e := range found {
			if first || open(which[k], e) {
				see(e, &s.notation, cells(k))
				more = more || open(which[k], e)
			}
		}
		if first = false; !more {
			break
		}
	}
	for k, e := range found {
		s.evidence[own[k]], e.complete = e, more && open(which[k], e)
	}
	return nil
}

// leans reports whether a column has numbers such as 1.234 that only the other columns can settle.
func (s *speller) leans(e *evidence) bool {
	if s.given.Decimal != "" || e.point > 0 {
		return false
	}
	return e.doubtfulPoint > 0 && e.groupPoint == 0 || e.doubtfulComma > 0 && e.comma == 0
}

// surveyMarks finds the marks of all the columns, if one of these leans on them.
func (s *speller) surveyMarks(ctx context.Context, columns []int) error {
	leans := func(column int) bool { return s.leans(s.evidence[column]) && s.evidence[column].kind() == Number }
	if !s.sharesMarks || s.marksSurveyed || !slices.ContainsFunc(columns, leans) {
		return nil
	}
	all := make([]int, s.columns)
	for column := range all {
		all[column] = column
	}
	if err := s.survey(ctx, all, func(int, *evidence) bool { return false }); err != nil {
		return err
	}
	s.marks, s.marksSurveyed = marks{}, true
	for _, e := range s.evidence {
		if e.kind() == Number {
			s.marks.add(e.marks)
		}
	}
	return nil
}

func (s *speller) needsOrder(e *evidence) bool { return s.given.Date == "" && e.unordered() }

func (s *speller) profiles(ctx context.Context, columns []int) ([]Profile, error) {
	err := s.survey(ctx, columns, func(_ int, e *evidence) bool { return e.kind() == Empty || e.kind() == Time && s.needsOrder(e) })
	if err == nil {
		err = s.surveyMarks(ctx, columns)
	}
	if err != nil {
		return nil, err
	}
	profiles := make([]Profile, len(columns))
	for i, column := range columns {
		e := s.evidence[column]
		kind := e.kind()
		profiles[i] = Profile{Kind: kind, Spelling: e.shown(s.spell(e, Spelling{}), kind), ballot: &e.ballot}
		profiles[i].Unordered = kind == Time && s.needsOrder(e)
	}
	return profiles, nil
}

// readings returns how to read each field. Only columns that hold text have a spelling.
func (s *speller) readings(ctx context.Context, q Query, holdsText func(column int) bool) ([]reading, error) {
	if q.UsualNA != nil && !s.givenNA {
		s.setMissing(q.UsualNA)
		s.setMissingNumber(slices.Concat(s.missingText, usualMissingNumber)) // which could mean nothing else
	}
	fields := q.Fields
	readings := make([]reading, len(fields))
	var spelt, columns []int
	for i, field := range fields {
		if readings[i] = (reading{notation: &s.notation, Field: field, decimal: '.'}); field.Kind != Text && holdsText(field.Column) {
			spelt, columns = append(spelt, i), append(columns, field.Column)
		} else if e := s.evidence[field.Column]; e != nil && e.disguised() {
			s.shown[field.Column] = Spelling{}
		}
	}
	err := s.survey(ctx, columns, func(k int, e *evidence) bool { return fields[spelt[k]].Kind == Time && s.needsOrder(e) })
	if err == nil {
		err = s.surveyMarks(ctx, columns)
	}
	if err != nil {
		return nil, err
	}
	usual := map[int]Spelling{} // a column that is also copied is copied as it is read
	for _, i := range spelt {
		r := &readings[i]
		e := s.evidence[r.Column]
		// Among commas, a cell such as "1,2" reads back as it was read, and may be a list.
		if !r.Kind.Numeric() && !s.isRead(r.Column) && (e.kind() == Text || r.Kind == Raw && s.between == ',') {
			continue
		}
		usual[r.Column] = cmp.Or(r.Usual, usual[r.Column])
		if *r = s.reading(r.Field, e, usual[r.Column]); r.Kind.Numeric() {
			s.shown[r.Column] = e.shown(r.Spelling, r.Kind)
		}
	}
	return readings, nil
}

// watch returns the readings of a pass, under a watch that the scan will review.
func (s *speller) watch(ctx context.Context, q Query, holdsText func(column int) bool) (*watch, error) {
	readings, err := s.readings(ctx, q, holdsText)
	w := &watch{speller: s, readings: readings}
	watched := map[int]bool{}
	for i := range readings {
		r := &readings[i]
		open := r.watched && holdsText(r.Column)
		measured := r.Kind == Number && r.Unit != "" && r.Unit != s.evidence[r.Column].unit
		r.polled = open && r.elected && (r.Kind == Text || r.Kind == Code || measured)
		r.watched = open && (r.Kind.Numeric() || r.Kind == Code && s.evidence[r.Column].kind() != Text)
		r.polled = r.polled || r.watched && r.Kind == Code
		watched[r.Column] = watched[r.Column] || r.watched && r.Kind == Number
	}
	anyWatched := slices.ContainsFunc(readings, func(r reading) bool { return r.watched })
	for column := 0; column < s.columns && s.marksSurveyed && anyWatched; column++ {
		e := s.evidence[column]
		if kind := e.kind(); !watched[column] && !e.proven() && (kind == Number || kind == Empty) {
			w.bystanders = append(w.bystanders, column)
		}
	}
	if q.review != nil {
		q.review.watch = w
	}
	return w, err
}

// learn keeps the evidence of a whole pass, for the notes.
func (s *speller) learn(used *reading, e *evidence, whole *notation) {
	e.complete = true
	s.evidence[used.Column] = e
	if used.Kind.Numeric() {
		s.shown[used.Column] = e.shown(whole.reading(used.Field, e, used.Usual).Spelling, used.Kind)
	} else if e.disguised() {
		s.shown[used.Column] = Spelling{}
	}
}

func (s *speller) isRead(column int) bool {
	_, read := s.shown[column]
	return read
}

// notes says what was assumed of the columns that were read.
func (s *speller) notes(names []string) (notes []string) {
	var habits []string
	columns := map[string][]string{}
	for column, name := range names {
		for _, habit := range s.assumptions(column, name) {
			if columns[habit] == nil {
				habits = append(habits, habit)
			}
			columns[habit] = append(columns[habit], Quote(name))
		}
	}
	for _, habit := range habits {
		notes = append(notes, habit+" in "+words.List(columns[habit]))
	}
	return notes
}

func (s *speller) assumptions(column int, name string) []string {
	habits, e := s.shown[column].habits(), s.evidence[column]
	if !s.isRead(column) || habits != nil {
		return habits
	}
	switch votes := e.count(); {
	case votes.numbers > 0 && votes.serials >= votes.numbers && strings.Contains(strings.ToLower(name), "date"):
		return []string{"plain numbers, not a spreadsheet's dates,"}
	case e.disguised():
		return []string{"categories, not numbers or dates,"}
	case s.given.Decimal == "" && (s.between == ';' || e.hundreds || s.between == '\t' && e.whole && e.padded) && e.doubtfulPoint > 0 && e.point+s.marks.point == 0:
		return []string{"1.234 as a decimal (else say --thousands .)"}
	}
	return habits
}

func (s Spelling) habits() (habits []string) {
	if s.Decimal == "," {
		habits = append(habits, "decimal commas")
	}
	if s.Thousands != "" {
		habits = append(habits, fmt.Sprintf("%q between thousands", s.Thousands))
	}
	if s.Unit == percent {
		habits = append(habits, "5% as 0.05")
	} else if s.Unit != "" {
		habits = append(habits, "the unit "+Quote(s.Unit))
	}
	if s.Date != "" {
		habits = append(habits, map[string]string{dayFirst: "the day", monthFirst: "the month", yearFirst: "the year"}[s.Date]+" first")
	}
	return habits
}
