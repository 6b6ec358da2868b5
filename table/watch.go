package table

import (
	"bytes"
	"slices"
	"sync"
)

// watch gathers evidence during a pass over a part. The pass reads each column
// as its first rows suggest; the watch finds whether all the rows bear that out.
type watch struct {
	speller  *speller
	readings []reading
	// bystanders are the columns whose marks may yet settle those of a watched one.
	bystanders []int

	mu        sync.Mutex
	witnesses []*witness
}

// witness is one thread's share of a watch.
type witness struct {
	fields     []reading
	bystanders []evidence
}

// newWitness returns the readings for one thread, each of which keeps what it sees if it is watched.
func (w *watch) newWitness() *witness {
	if !slices.ContainsFunc(w.readings, func(r reading) bool { return r.watched || r.polled }) {
		return &witness{fields: w.readings}
	}
	own := &witness{fields: slices.Clone(w.readings), bystanders: make([]evidence, len(w.bystanders))}
	for i := range own.fields {
		r := &own.fields[i]
		first := w.speller.evidence[r.Column]
		switch {
		case r.polled:
			r.seen = first.clone()
			r.recent = new([recentHashes]uint64)
		case r.watched && (r.Kind == Time || !r.marksKnown(first) || r.Unit == ""):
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
func (r *reading) poll(cell []byte) {
	hash := hashOf(cell)
	slot := &r.recent[hash>>32%recentHashes]
	if *slot == hash {
		return
	}
	*slot = hash
	_, admitted := r.seen.place(hash)
	switch {
	case admitted:
		r.seen.take(r.notation, cell)
	case r.Kind == Text || r.marksKnown(r.seen):
	case countDigits(cell) == len(cell):
		r.seen.takeDigits(cell)
	default:
		r.seen.take(r.notation, cell)
	}
}

// marksKnown reports whether the options or a column's own cells have settled its decimal mark.
func (n *notation) marksKnown(e *evidence) bool { return n.given.Decimal != "" || e.proven() }

// watchesMarks reports whether the next cell might settle the decimal mark.
func (r *reading) watchesMarks() bool { return r.seen != nil && !r.marksKnown(r.seen) }

// watchFigure takes in a number that the kernel left, if it could change the reading.
func (r *reading) watchFigure(cell []byte, f *figure, g grouping) {
	if r.watchesMarks() || g.doubtful && r.decimal == ',' || r.Unit == "" && len(f.unit) > 0 {
		m, _ := f.marks()
		r.seen.takeDigits(cell)
		r.seen.takeFigure(f, m)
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

// takeMarks takes in a cell of a bystander, unless it is a plain number that can add nothing.
func (e *evidence) takeMarks(n *notation, cell []byte) {
	cell = bytes.TrimSpace(cell)
	if countDigits(cell) == len(cell) || e.isPlainDoubt(cell) || e.point > 0 && isPlain(cell) {
		return
	}
	e.take(n, cell)
}

// finding is what a whole pass showed of one field.
type finding struct {
	ballot *ballot // nil unless the field was polled
	// doubt is why the field may have been misread. If it is harmless, only the column's spelling is off.
	doubt    string
	harmless bool
}

// conclude returns a finding for each field, once every row has been read.
func (w *watch) conclude() []finding {
	s := w.speller
	all := make([]*evidence, len(w.readings))
	for _, own := range w.witnesses {
		for i, r := range own.fields {
			if all[i] == nil {
				all[i] = r.seen
			} else {
				all[i].merge(r.seen)
			}
		}
	}
	whole := s.notation
	for i, e := range all {
		if e != nil && s.sharesMarks && w.readings[i].Kind == Number {
			whole.marks.add(e.marks)
		}
	}
	for k, column := range w.bystanders {
		e := s.evidence[column].clone()
		for _, own := range w.witnesses {
			e.merge(&own.bystanders[k])
		}
		if e.kind() == Number {
			whole.marks.add(e.marks)
		}
	}
	findings := make([]finding, len(all))
	for i, e := range all {
		if e == nil {
			continue
		}
		used := &w.readings[i]
		if !used.polled {
			e.ballot = s.evidence[used.Column].ballot
		}
		findings[i] = w.review(used, e, &whole)
		if used.polled {
			findings[i].ballot = &e.ballot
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
func (w *watch) review(used *reading, e *evidence, whole *notation) finding {
	if !used.watched {
		return finding{}
	}
	right := whole.reading(used.Field, e, used.Usual)
	doubtful := e.doubtfulComma
	if right.decimal == ',' {
		doubtful = e.doubtfulPoint
	}
	switch {
	case used.Kind == Time && used.misordered(right.Date, e):
		return finding{doubt: "its later rows put the order of day, month and year in doubt; give it, as in --date-format dmy"}
	case used.Kind == Time:
	case e.marks != marks{} && right.decimal != used.decimal, doubtful > 0 && right.Thousands != used.Thousands:
		return finding{doubt: markInDoubt}
	case used.Kind == Number && e.otherUnit != "":
		return finding{doubt: "it has numbers in both " + Quote(e.unit) + " and " + Quote(e.otherUnit) + "; write them all in one unit"}
	case used.Kind == Number && used.polled && right.Unit != used.Unit:
		return finding{doubt: "most of its later numbers lack the unit " + Quote(used.Unit) + "; write them all in one unit"}
	case w.speller.leans(e) && !w.speller.marksSurveyed && w.speller.sharesMarks:
		// The other columns were not watched. Among commas, they have a say only from within quotes.
		return finding{doubt: markInDoubt, harmless: whole.between == ','}
	}
	if used.Kind.Numeric() && (right.Unit != used.Unit || e.open > 0 && right.Date != used.Date) {
		return finding{doubt: "its later rows are spelt otherwise", harmless: true}
	}
	return finding{}
}

// misordered reports whether some dates were read in another order than the right one. With no order, each took the only one that it fits.
func (r *reading) misordered(right string, e *evidence) bool {
	switch {
	case r.given.Date != "" || e.open == 0:
		return false
	case r.Date == "":
		return slices.Min(e.impossible[:]) > 0
	}
	return r.Date != right
}
