package spell

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/regress/regress/internal/read"
)

// Watch gathers evidence during a pass over a part. The pass reads each column
// as its first rows suggest; the watch finds whether all the rows bear that out.
type Watch struct {
	speller  *Speller
	readings []Reading
	// bystanders are the columns whose marks may yet settle those of a watched one.
	bystanders []int

	mu        sync.Mutex
	witnesses []*Witness
}

// Witness is one thread's share of a watch.
type Witness struct {
	Fields []Reading
	// Bystanders are the columns whose cells must be shown to [Witness.TakeMarks].
	Bystanders []int
	// ProvenMarks holds the decimal mark that the first rows of each have shown, or 0.
	ProvenMarks []byte

	Notation *Notation
	seen     []evidence // by bystander
}

// TakeMarks takes in a cell of bystander k.
func (w *Witness) TakeMarks(k int, cell []byte) { w.seen[k].takeMarks(w.Notation, cell) }

// NewWitness returns the readings for one thread, each of which keeps what it sees if it is watched.
func (w *Watch) NewWitness() *Witness {
	if !slices.ContainsFunc(w.readings, func(r Reading) bool { return r.Watched || r.polled }) {
		return &Witness{Fields: w.readings}
	}
	own := &Witness{
		Fields:     slices.Clone(w.readings),
		Bystanders: w.bystanders,
		Notation:   &w.speller.Notation,
		seen:       make([]evidence, len(w.bystanders)),
	}
	for _, column := range w.bystanders {
		own.ProvenMarks = append(own.ProvenMarks, w.speller.evidence[column].provenMark())
	}
	for i := range own.Fields {
		r := &own.Fields[i]
		first := w.speller.evidence[r.Column]
		switch {
		case r.polled:
			r.seen = first.clone()
			r.recent = new([recentHashes]uint64)
		case r.Watched && (r.Kind == read.Time || !r.marksKnown(first) || r.Unit == ""):
			r.seen = new(*first)
			r.seen.voters = nil // which would fill the memory, in a wide table
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.witnesses = append(w.witnesses, own)
	return own
}

const recentHashes = 1024

// poll lets a trimmed cell vote. Most cells of a category were met a moment ago.
func (r *Reading) poll(cell []byte) {
	hash := hashOf(cell)
	slot := &r.recent[hash>>32%recentHashes]
	if *slot == hash {
		return
	}
	*slot = hash
	_, admitted := r.seen.place(hash)
	switch {
	case admitted:
		r.seen.take(r.Notation, cell)
	case r.Kind == read.Text || r.marksKnown(r.seen):
	case countDigits(cell) == len(cell):
		r.seen.takeDigits(cell)
	default:
		r.seen.take(r.Notation, cell)
	}
}

// marksKnown reports whether the options or a column's own cells have settled its decimal mark.
func (n *Notation) marksKnown(e *evidence) bool { return n.given.Decimal != "" || e.proven() }

// watchesMarks reports whether the next cell might settle the decimal mark.
func (r *Reading) watchesMarks() bool { return r.seen != nil && !r.marksKnown(r.seen) }

// watchFigure takes in a number that the kernel left, if it could change the reading.
func (r *Reading) watchFigure(cell []byte, f *figure, g grouping) {
	if r.watchesMarks() || g.doubtful && r.decimal == ',' || r.Unit == "" && len(f.unit) > 0 {
		m, _ := f.marks()
		r.seen.takeDigits(cell)
		r.seen.takeFigure(f, m)
	}
}

// takeMarks takes in a cell of a bystander, unless it is a plain number that can add nothing.
func (e *evidence) takeMarks(n *Notation, cell []byte) {
	cell = bytes.TrimSpace(cell)
	if countDigits(cell) == len(cell) || e.isPlainDoubt(cell) || e.point > 0 && isPlain(cell) {
		return
	}
	e.take(n, cell)
}

// Finding is what a whole pass showed of one field.
type Finding struct {
	Ballot *Ballot // nil unless the field was polled
	// Doubt is why the field may have been misread. If it is Harmless, only the column's spelling is off.
	Doubt    string
	Harmless bool
}

// Conclude returns a finding for each field, once every row has been read.
func (w *Watch) Conclude() []Finding {
	s := w.speller
	all := make([]*evidence, len(w.readings))
	for _, own := range w.witnesses {
		for i, r := range own.Fields {
			if all[i] == nil {
				all[i] = r.seen
			} else {
				all[i].absorb(r.seen)
			}
		}
	}
	whole := s.Notation
	for i, e := range all {
		if e != nil && s.sharesMarks && w.readings[i].Kind == read.Number {
			whole.Marks.Add(e.Marks)
		}
	}
	for k, column := range w.bystanders {
		e := s.evidence[column].clone()
		for _, own := range w.witnesses {
			e.absorb(&own.seen[k])
		}
		if e.Kind() == read.Number {
			whole.Marks.Add(e.Marks)
		}
	}
	findings := make([]Finding, len(all))
	for i, e := range all {
		if e == nil {
			continue
		}
		used := &w.readings[i]
		if !used.polled {
			e.Ballot = s.evidence[used.Column].Ballot
		}
		findings[i] = w.review(used, e, &whole)
		if used.polled {
			findings[i].Ballot = &e.Ballot
		}
		s.learn(used, e, &whole)
	}
	return findings
}

const (
	markInDoubt = "its later rows put the decimal mark of the first ones in doubt; " + nameTheMark
	nameTheMark = "say which mark is the decimal one, with --decimal . or --decimal , (or name the other with --thousands)"
)

// review compares the reading that a pass used with the one that all the evidence gives.
func (w *Watch) review(used *Reading, e *evidence, whole *Notation) Finding {
	if !used.Watched {
		return Finding{}
	}
	right := whole.reading(used.Field, used.Prior, e, used.Usual)
	if used.Kind == read.Time {
		return used.reviewDates(&right, e)
	}
	doubtful := e.doubtfulComma
	if right.decimal == ',' {
		doubtful = e.doubtfulPoint
	}
	switch {
	case e.Marks != Marks{} && right.decimal != used.decimal, doubtful > 0 && right.Thousands != used.Thousands:
		return Finding{Doubt: markInDoubt}
	case used.Kind == read.Number && e.otherUnit != "":
		return Finding{Doubt: "it has numbers in both " + read.Quote(e.unit) + " and " + read.Quote(e.otherUnit) + "; write them all in one unit"}
	case used.Kind == read.Number && used.polled && right.Unit != used.Unit:
		return Finding{Doubt: "most of its later numbers lack the unit " + read.Quote(used.Unit) + "; write them all in one unit"}
	case w.speller.needsOtherColumns(e) && !w.speller.marksSurveyed && w.speller.sharesMarks:
		// The other columns were not watched. Among commas, they have a say only from within quotes.
		return Finding{Doubt: markInDoubt, Harmless: whole.Between == ','}
	}
	if used.Kind == read.Number && right.Unit != used.Unit {
		return speltOtherwise
	}
	return Finding{}
}

var speltOtherwise = Finding{Doubt: "its later rows are spelt otherwise", Harmless: true}

// reviewDates is [Watch.review] for a column of dates.
func (r *Reading) reviewDates(right *Reading, e *evidence) Finding {
	switch {
	case r.misordered(right.Date, e):
		return Finding{Doubt: "its later rows put the order of day, month and year in doubt; give it, as in --date-format dmy"}
	case e.short.any() && right.Short != r.Short:
		return Finding{Doubt: "its later rows leave in doubt whether the dates have a day or a year; say which, as in --date-format my"}
	case !e.years(right.Spelling).readsAlike(r.FirstYear, cmp.Or(right.likelyFirstYear, right.FirstYear)):
		return Finding{Doubt: "its later rows put the century of the first ones in doubt; " + nameTheCentury}
	case e.open > 0 && right.Date != r.Date, right.FirstYear != r.FirstYear:
		return speltOtherwise
	}
	return Finding{}
}

// misordered reports whether some dates were read in another order than the right one. With no order, each took the only one that it fits.
func (r *Reading) misordered(right string, e *evidence) bool {
	switch {
	case r.given.Date != "" || e.open == 0:
		return false
	case r.Date == "":
		return slices.Min(e.impossible[:]) > 0
	}
	return r.Date != right
}
