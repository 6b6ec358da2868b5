package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

// Count finds the rows. All that a piece can tell alone comes first, and then it waits its turn to be placed in the table.
func (p *piece) Count() (int, error) {
	p.rows, p.odd = p.rows[:0], p.odd[:0]
	p.labelled, p.unvalued = false, nil
	p.ragged, p.trailing = -1, -1
	p.ends = append(p.ends[:0], margin-1)
	if len(p.text) > margin+1 { // more than the line break that ends the file
		if breaks := p.findEnds(); p.findRegularRows() != breaks {
			p.findRows()
		}
		p.labelled = p.hasLabel()
	}
	if err := p.inTurn(p.place); err != nil {
		return 0, err
	}
	if err := p.checkQuotes(); err != nil {
		return 0, err
	}
	p.watchBystanders()
	return len(p.rows), nil
}

// findRegularRows is findRows for a piece with nothing odd in it. It only looks
// for a line break where each row should end, and returns how many it passed:
// if that accounts for every break, no row is ragged.
func (p *piece) findRegularRows() (breaks int) {
	width := p.part.layout.Width
	named := len(p.part.layout.Names)
	last := len(p.ends) - 1
	p.rows = slices.Grow(p.rows, last/width)
	for at := 0; at < last; breaks++ {
		if c := p.text[p.ends[at]+1]; named == width && c > ' ' {
			var passed int
			at, passed = p.takePlainRows(at)
			breaks += passed
			if at == last {
				break
			}
		}
		if p.isBlank(at) && p.endsLine(at) {
			at++
			continue
		}
		if at+width > last || !p.isBreak(at+width) {
			return -1
		}
		if named > 1 && p.isBare(at, at+width) { // an empty row
			return -1
		}
		if named < width && !p.isBare(at+named, at+width) { // text after the last column
			return -1
		}
		p.rows = append(p.rows, uint32(at))
		at += width
	}
	return breaks
}

// takePlainRows is the quick part of findRegularRows. It goes on while rows start with something other
// than a blank or a separator, and so are not empty. It returns where it stopped, and the line breaks that it passed.
func (p *piece) takePlainRows(from int) (at, breaks int) {
	width, separator := uint(p.part.layout.Width), p.part.layout.Separator
	text, ends := p.text, p.ends
	rows := p.rows[:cap(p.rows)]
	i, n := uint(from), uint(len(p.rows))
	for i < uint(len(ends)) && i+width < uint(len(ends)) && n < uint(len(rows)) {
		if c := text[ends[i]+1]; c <= ' ' || c == separator {
			break
		}
		end := ends[i+width]
		next := i + width
		if c := text[end]; c != '\n' {
			if c != '\r' {
				break
			}
			if int(end)+1 < len(text) && text[end+1] == '\n' {
				next++
			}
		}
		rows[n] = uint32(i)
		n++
		i = next
	}
	taken := int(n) - len(p.rows)
	p.rows = rows[:n]
	return int(i), int(i) - from - taken*int(width-1)
}

// findRows fills p.rows. It passes over empty rows, comments, and empty cells after the last column.
// It lists the records at which the table may end: those that do not fit, and those below a blank line.
func (p *piece) findRows() {
	const doubleSpaced = 8 // after so many records that each follow a blank line, that means nothing
	named := len(p.part.layout.Names)
	p.rows = p.rows[:0]
	afterBlank, spaced := false, 0
	for at, width := range p.records() {
		if p.isBlank(at) && p.endsLine(at) {
			continue
		}
		fits := width >= named && p.isEmpty(at+named, at+width)
		if named > 1 && p.isBare(at, at+width) {
			afterBlank = true
			if fits && p.everyRow {
				p.rows = append(p.rows, uint32(at))
			}
			continue
		}
		switch {
		case fits:
		case p.isComment(at):
			continue
		case width > named && p.endsInWords(at, width):
			fits = true
			if p.trailing < 0 {
				p.trailing = at
			}
		case p.ragged < 0:
			p.ragged = at
		}
		if fits {
			p.rows = append(p.rows, uint32(at))
		}
		if !fits || afterBlank && spaced < doubleSpaced {
			p.odd = append(p.odd, uint32(at))
		}
		spaced++
		if !afterBlank {
			spaced = 0
		}
		afterBlank = false
	}
}

func (p *piece) isComment(at int) bool {
	return p.text[p.ends[at]+1] == '#' && layout.IsComment(p.cell(at))
}

// endsInWords reports whether a record is a row, then words that the layout lets follow it.
func (p *piece) endsInWords(at, width int) bool {
	if !p.part.layout.TrailingWords() {
		return false
	}
	named := len(p.part.layout.Names)
	isText := func(j int) bool {
		kind, _ := p.part.speller.Classify(p.cell(at + j))
		return kind == read.Text
	}
	for j := named; j < width; j++ {
		if !isText(j) {
			return false
		}
	}
	return !bytes.ContainsFunc(p.cell(at+named-1), unicode.IsLetter) || !isText(named-1)
}

// raggedRow returns the error for a record that has the wrong number of cells.
func (p *piece) raggedRow(at int) error {
	l := &p.part.layout
	width := p.width(at)
	remedy := "add the missing cells"
	if width > len(l.Names) && l.IsAligned() {
		remedy = "put quotes around text that holds a space"
	} else if width > len(l.Names) {
		remedy = "put quotes around text that holds a " + read.Quote(string(l.Separator))
	}
	const format = "the row has %s, but the header has %d; %s, or correct the layout with --sep, --header-line or --last-line"
	problem := fmt.Sprintf(format, words.Count(width, "cell"), len(l.Names), remedy)
	return &read.Error{Place: read.Place{Source: p.part.name, Line: p.lineAfter(at)}, Problem: problem}
}

var errSwallowed = errors.New(`a quote opens here and closes only lines later, though each of those lines is a whole row; ` +
	`put quotes around each cell that holds a quote, and double that one, as in "7"""`)

// checkQuotes finds a cell of several lines that two stray quotes have made of whole rows.
func (p *piece) checkQuotes() error {
	const fewestValues = 3 // two may be an address: "High Street, 12⏎Leeds",5
	l := &p.part.layout
	if !p.wrapped || p.part.lineless {
		return nil
	}
	for _, at := range p.rows {
		text := p.text[p.ends[at]+1 : p.ends[int(at)+len(l.Names)]]
		breaks := bytes.Count(text, []byte{l.Newline})
		if breaks == 0 || bytes.Count(text, []byte{l.Separator}) < (breaks+1)*(len(l.Names)-1) {
			continue
		}
		values := 0
		for line := range strings.SplitSeq(strings.ReplaceAll(string(text), `"`, ""), string(l.Newline)) {
			cells := strings.Split(strings.TrimSpace(line), string(l.Separator))
			own := l.CountValues(layout.Record{Cells: cells}, &p.part.speller.Notation)
			if own == 0 {
				values = 0
				break
			}
			values += own
		}
		if values >= fewestValues {
			return p.part.fault(p.lineAfter(int(at)), errSwallowed)
		}
	}
	return nil
}
