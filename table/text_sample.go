package table

import (
	"bytes"
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// sample is a file's first records, read in one dialect. Empty ones are left out.
type sample struct {
	dialect dialect
	records []*record
	width   int     // of most records
	kinds   []Kind  // of most cells, by column
	regular int     // records of that width
	score   float64 // higher for a likelier dialect
}

type record struct {
	cells []string // trimmed
	kinds []Kind   // Empty for a missing value
	marks []marks  // nil unless a number has some

	filled, reach  int // cells that are not empty, and the position after the last of them
	quoted         bool
	afterBlank     bool
	from, to       int64 // offsets of the first byte, and of the line break
	line, lastLine int64
}

func (r *record) names() []string { return slices.Clone(r.cells) }

// is counts the cells of a kind.
func (r *record) is(kind Kind) (n int) {
	for _, k := range r.kinds {
		n += count(k == kind)
	}
	return n
}

// classify returns the kind of one trimmed cell, and what its marks show.
func (n *notation) classify(cell []byte) (Kind, marks) {
	if n.missing(cell) {
		return Empty, marks{}
	}
	f, ok := parseFigure(cell)
	if m, valid := f.marks(); ok && valid && !f.worded() {
		return Number, m
	}
	if _, ok := parseWord(cell); ok {
		return Number, marks{}
	}
	if s, ok := parseStamp(cell); ok && s.exists() {
		return Time, marks{}
	}
	return Text, marks{}
}

// sampleIn reads the first records in a dialect.
func (t *textPart) sampleIn(d dialect) (*sample, error) {
	const fewest, most, enoughCells = 4, 400, 2000
	trial, s := *t, &sample{dialect: d}
	trial.dialect = d
	var offset int64
	cells, afterBlank := 0, false
	enough := func() bool { return len(s.records) >= most || len(s.records) >= fewest && cells >= enoughCells }
	for p, err := range trial.pieces(headBytes) {
		if err != nil && len(s.records) >= fewest {
			break // the pass will meet it too
		} else if err != nil {
			return nil, err
		}
		p.findEnds()
		line, counted := p.line, margin
		for at, width := range p.records() {
			if enough() {
				break
			}
			if width > MaxColumns {
				return nil, t.fault(p.lineAfter(at), "it has more than the limit of %s columns; is this a table?", words.Whole(MaxColumns))
			}
			if p.isEmpty(at, at+width) {
				afterBlank = afterBlank || !p.isBlank(at) || !p.endsLine(at)
				continue
			}
			from, to := int(p.ends[at])+1, int(p.ends[at+width])
			r := p.record(at, width)
			if r == nil {
				return t.sampleIn(dialect{d.separator, 1})
			}
			r.line = line + int64(bytes.Count(p.text[counted:from], []byte{t.newline}))
			r.lastLine = r.line + int64(bytes.Count(p.text[from:to], []byte{t.newline}))
			r.from, r.to, r.afterBlank = offset+int64(from-margin), offset+int64(to-margin), afterBlank
			s.records, cells, afterBlank, line, counted = append(s.records, r), cells+width, false, r.lastLine, to
		}
		if offset += int64(len(p.text) - margin); enough() {
			break
		}
	}
	s.measure()
	return s, nil
}

// record returns the record after the line break at an end, or nil if the text needs tidying.
func (p *textPiece) record(at, width int) *record {
	r := &record{cells: make([]string, width), kinds: make([]Kind, width), quoted: p.text[p.ends[at]+1] == '"'}
	for j := range width {
		if written := p.written(at + j); p.part.gap == 0 && len(written) > 1 && written[0] == ' ' && bytes.HasPrefix(bytes.TrimLeft(written, " "), []byte(`"`)) {
			return nil
		}
		cell := p.cell(at + j)
		if len(cell) == 0 {
			continue
		}
		var m marks
		r.kinds[j], m = p.part.classify(cell)
		if r.cells[j], r.filled, r.reach = string(cell), r.filled+1, j+1; m != (marks{}) {
			if r.marks == nil {
				r.marks = make([]marks, width)
			}
			r.marks[j] = m
		}
	}
	return r
}

// measure finds the usual width and kinds. The later records have the say, since titles come first.
func (s *sample) measure() {
	if len(s.records) == 0 {
		return
	}
	later, votes := s.records[len(s.records)/2:], map[int]int{}
	for i, r := range s.records {
		width := len(r.cells)
		if votes[width] += 1 + count(i >= len(s.records)/2 && r.is(Text) < r.filled); votes[width] > votes[s.width] {
			s.width = width
		}
	}
	s.kinds = make([]Kind, s.width)
	for j := range s.kinds {
		var numbers, times, text int
		for _, r := range later {
			if len(r.cells) == s.width {
				numbers, times, text = numbers+count(r.kinds[j] == Number), times+count(r.kinds[j] == Time), text+count(r.kinds[j] == Text)
			}
		}
		s.kinds[j] = elect(numbers, times, text)
	}
	var values, filled int
	for _, r := range s.records {
		if len(r.cells) == s.width {
			s.regular, values, filled = s.regular+1, values+r.filled-r.is(Text), filled+r.filled
		}
	}
	s.score = float64(s.regular)/float64(len(s.records)) + float64(values)/float64(2*filled)
	// Among many rows, a header that does not fit them costs next to nothing. So one that fits outweighs any share of values.
	top := slices.IndexFunc(s.records, func(r *record) bool { return len(r.cells) == s.width })
	if s.hasValues() && s.records[top].isNames() && (s.width > 1 || top == 0) {
		s.score += 0.5
	}
}

// marksFrom adds up the marks in the number columns, from a record on.
func (s *sample) marksFrom(first int) (total marks) {
	for _, r := range s.records[first:] {
		for j, m := range r.marks[:min(len(r.marks), s.width)] {
			if s.kinds[j] == Number {
				total.add(m)
			}
		}
	}
	return total
}
