package spell

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
)

// Profile is what a column holds, and how it is written.
type Profile struct {
	Kind     read.Kind
	Spelling read.Spelling
	// Unordered says that the column's dates leave the order of day and month open.
	Unordered bool

	Ballot *Ballot // nil if the file gives the kind
}

// Prior is what a scan knows of a field before it reads a part.
type Prior struct {
	Guessed   bool    // its kind was found from this table, and not set by a model
	Watched   bool    // no whole scan has yet borne out how it is read
	Elected   bool    // its kind is the vote of its cells
	FixedUnit *string // of the model's numbers, or of those in the table's earlier parts
}

// Sampler yields the cells of some columns, a batch of rows at a time.
type Sampler func(columns []int) iter.Seq2[Batch, error]

// Batch yields the cells that some rows have in column i of those that were asked for.
type Batch func(i int) iter.Seq[[]byte]

// Speller works out how the columns of a part are written, each at most twice.
type Speller struct {
	Notation
	sample    Sampler
	evidence  map[int]*evidence
	shown     map[int]read.Spelling // by column, of those that the notes may mention
	durations map[int]string        // by column, the note on how its durations are read

	thorough      bool // every row counts as evidence, and not only the first ones
	sharesMarks   bool // the marks of all the part's columns settle those of each
	columns       int  // how many it has, if so
	marksSurveyed bool // those marks are from a survey, and not only from the first records
}

// NewSpeller returns the speller of a part. A thorough one looks at every row.
func NewSpeller(options read.Options, thorough bool, sample Sampler) Speller {
	return Speller{
		Notation: newNotation(options), sample: sample, evidence: map[int]*evidence{}, shown: map[int]read.Spelling{},
		durations: map[int]string{}, thorough: thorough,
	}
}

// ShareMarks lets the marks of all of a part's columns settle those of each. It starts from those of the first records.
func (s *Speller) ShareMarks(columns int, first Marks) {
	s.sharesMarks = true
	s.columns = columns
	s.Marks = first
}

// survey gathers evidence from the first batch of rows. It reads on only for
// the columns that are still open, which in a thorough job they all are.
func (s *Speller) survey(ctx context.Context, columns []int, open func(i int, e *evidence) bool) error {
	see := (*evidence).glance
	if s.thorough {
		see = (*evidence).observe
		open = func(int, *evidence) bool { return true }
	}
	var which []int // positions among the columns, of those to survey
	var own []int   // those columns
	var found []*evidence
	for i, column := range columns {
		if e := s.evidence[column]; e == nil || !e.complete && open(i, e) {
			which = append(which, i)
			own = append(own, column)
			found = append(found, &evidence{})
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
				see(e, &s.Notation, cells(k))
				more = more || open(which[k], e)
			}
		}
		first = false
		if !more {
			break
		}
	}
	for k, e := range found {
		s.evidence[own[k]] = e
		e.complete = more && open(which[k], e)
	}
	return nil
}

// needsOtherColumns reports whether a column has numbers such as 1.234 that only the other columns can settle.
func (s *Speller) needsOtherColumns(e *evidence) bool {
	if s.given.Decimal != "" || e.point > 0 {
		return false
	}
	return e.doubtfulPoint > 0 && e.groupPoint == 0 || e.doubtfulComma > 0 && e.comma == 0
}

// surveyMarks finds the marks of all the columns, if one of these needs them.
func (s *Speller) surveyMarks(ctx context.Context, columns []int) error {
	inDoubt := func(column int) bool {
		e := s.evidence[column]
		return s.needsOtherColumns(e) && e.Kind() == read.Number
	}
	if !s.sharesMarks || s.marksSurveyed || !slices.ContainsFunc(columns, inDoubt) {
		return nil
	}
	all := make([]int, s.columns)
	for column := range all {
		all[column] = column
	}
	if err := s.survey(ctx, all, func(int, *evidence) bool { return false }); err != nil {
		return err
	}
	s.Marks = Marks{}
	s.marksSurveyed = true
	for _, e := range s.evidence {
		if e.Kind() == read.Number {
			s.Marks.Add(e.Marks)
		}
	}
	return nil
}

func (s *Speller) needsOrder(e *evidence) bool {
	return s.given.Date == "" && e.unordered() || s.given.Short == "" && e.undecided()
}

// Profiles describes some columns.
func (s *Speller) Profiles(ctx context.Context, columns []int) ([]Profile, error) {
	open := func(_ int, e *evidence) bool {
		return e.Kind() == read.Empty || e.Kind() == read.Time && s.needsOrder(e)
	}
	err := s.survey(ctx, columns, open)
	if err == nil {
		err = s.surveyMarks(ctx, columns)
	}
	if err != nil {
		return nil, err
	}
	profiles := make([]Profile, len(columns))
	for i, column := range columns {
		e := s.evidence[column]
		kind := e.Kind()
		profiles[i] = Profile{Kind: kind, Spelling: e.shown(s.spell(e, read.Spelling{}), kind), Ballot: &e.Ballot}
		profiles[i].Unordered = kind == read.Time && s.needsOrder(e)
	}
	return profiles, nil
}

// readings returns how to read each field. Only columns that hold text have a spelling.
func (s *Speller) readings(ctx context.Context, q read.Query, priors []Prior, holdsText func(column int) bool) ([]Reading, error) {
	if q.UsualNA != nil && !s.givenNA {
		s.setMissing(q.UsualNA)
		s.setMissingNumber(slices.Concat(s.missingText, usualMissingNumber)) // which could mean nothing else
	}
	fields := q.Fields
	readings := make([]Reading, len(fields))
	var spelt, columns []int
	for i, field := range fields {
		readings[i] = Reading{Notation: &s.Notation, Field: field, Prior: priors[i], decimal: '.'}
		if field.Kind != read.Text && holdsText(field.Column) {
			spelt = append(spelt, i)
			columns = append(columns, field.Column)
		} else if e := s.evidence[field.Column]; e != nil && e.disguised() {
			s.shown[field.Column] = read.Spelling{}
		}
	}
	err := s.survey(ctx, columns, func(k int, e *evidence) bool { return fields[spelt[k]].Kind == read.Time && s.needsOrder(e) })
	if err == nil {
		err = s.surveyMarks(ctx, columns)
	}
	if err != nil {
		return nil, err
	}
	usual := map[int]read.Spelling{} // a column that is also copied is copied as it is read
	for _, i := range spelt {
		r := &readings[i]
		e := s.evidence[r.Column]
		// Among commas, a cell such as "1,2" reads back as it was read, and may be a list.
		if !r.Kind.Numeric() && !s.isRead(r.Column) && (e.Kind() == read.Text || r.Kind == read.Raw && s.Between == ',') {
			continue
		}
		usual[r.Column] = cmp.Or(r.Usual, usual[r.Column])
		*r = s.reading(r.Field, r.Prior, e, usual[r.Column])
		if r.Kind.Numeric() {
			s.shown[r.Column] = e.shown(r.Spelling, r.Kind)
		}
	}
	return readings, nil
}

// Watch returns the readings of a pass, under a watch that the scan will review.
func (s *Speller) Watch(ctx context.Context, q read.Query, priors []Prior, holdsText func(column int) bool) (*Watch, error) {
	readings, err := s.readings(ctx, q, priors, holdsText)
	w := &Watch{speller: s, readings: readings}
	watched := map[int]bool{}
	for i := range readings {
		r := &readings[i]
		open := r.Watched && holdsText(r.Column)
		measured := r.Kind == read.Number && r.Unit != "" && r.Unit != s.evidence[r.Column].unit
		r.polled = open && r.Elected && (r.Kind == read.Text || r.Kind == read.Code || measured)
		r.Watched = open && (r.Kind.Numeric() || r.Kind == read.Code && s.evidence[r.Column].Kind() != read.Text)
		r.polled = r.polled || r.Watched && r.Kind == read.Code
		watched[r.Column] = watched[r.Column] || r.Watched && r.Kind == read.Number
	}
	anyWatched := slices.ContainsFunc(readings, func(r Reading) bool { return r.Watched })
	for column := 0; column < s.columns && s.marksSurveyed && anyWatched; column++ {
		e := s.evidence[column]
		if kind := e.Kind(); !watched[column] && !e.mixed() && (kind == read.Number || kind == read.Empty) {
			w.bystanders = append(w.bystanders, column)
		}
	}

	return w, err
}

// learn keeps the evidence of a whole pass, for the notes.
func (s *Speller) learn(used *Reading, e *evidence, whole *Notation) {
	e.complete = true
	s.evidence[used.Column] = e
	if used.Kind.Numeric() {
		s.shown[used.Column] = e.shown(whole.reading(used.Field, used.Prior, e, used.Usual).Spelling, used.Kind)
	} else if e.disguised() {
		s.shown[used.Column] = read.Spelling{}
	}
}

func (s *Speller) isRead(column int) bool {
	_, read := s.shown[column]
	return read
}
