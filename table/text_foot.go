package table

import (
	"bytes"
	"fmt"
	"strings"
)

// foot is where the rows of a text end, and what was skipped below them.
type foot struct {
	everyRow bool // of the pass that found it
	ends     int  // that the last piece had then
	keep     int  // ends of the last piece
	totals   int  // the line break before the totals, or the last end
	notes    []string
	doubt    error // of a last row, which a sample can do without but a pass cannot
}

// trimFoot takes notes and totals off the end of the last piece, and returns the number of line breaks that went.
func (p *textPiece) trimFoot() (breaks int, err error) {
	f := &p.part.foot
	if f.keep == 0 || f.everyRow != p.everyRow || f.ends != len(p.ends) {
		if *f, err = p.findFoot(); err != nil {
			return 0, err
		}
	}
	if f.doubt != nil && !p.sampling {
		return 0, f.doubt
	}
	for end := f.keep; end < len(p.ends); end++ {
		breaks += count(p.isBreak(end))
	}
	p.ends = p.ends[:f.keep]
	return breaks, nil
}

func (p *textPiece) findFoot() (foot, error) {
	var rows []int // the line break before each record that is not empty
	for at, width := range p.records() {
		if !p.isEmpty(at, at+width) {
			rows = append(rows, at)
		}
	}
	all, f := rows, foot{everyRow: p.everyRow, ends: len(p.ends)}
	if n := p.countRemarks(rows); n > 0 {
		rows = rows[:len(rows)-n]
		f.note("skipped the notes from line %d on", p.lineAfter(all[len(rows)]))
	}
	body, err := p.findTotals(rows, &f)
	if err != nil {
		return foot{}, err
	}
	kept := body
	for p.everyRow && kept < len(rows) && p.width(rows[kept]) >= len(p.part.names) {
		kept++
	}
	endsBefore := func(row int) int {
		if row == len(all) {
			return len(p.ends)
		}
		return all[row] + 1
	}
	f.keep, f.totals = endsBefore(kept), endsBefore(body)-1
	return f, nil
}

func (f *foot) note(format string, line int64) { f.notes = append(f.notes, fmt.Sprintf(format, line)) }

// findTotals returns the number of records above the totals.
func (p *textPiece) findTotals(rows []int, f *foot) (int, error) {
	if p.part.totals == keepTotals {
		return len(rows), nil
	}
	// Rows such as Mean, and lines of prose, may follow the totals. With no label, those are the last row of values.
	body, labelled := len(rows), false
	for ; body > 0 && len(rows)-body < 8; body-- {
		label, _ := p.label(rows[body-1])
		if label == unlabelled && p.hasValue(rows[body-1]) {
			break
		}
		labelled = label != unlabelled
	}
	if !labelled && !p.everyRow {
		body = max(body-1, 0)
	}
	for ; body < len(rows); body++ {
		v, err := p.judge(rows[body], rows[:body])
		switch line := p.lineAfter(rows[body]); {
		case err != nil:
			return 0, err
		case v == surelyTotals || v != surelyData && p.part.totals == skipTotals:
			if f.note("skipped line %d as totals (else say --totals keep)", line); body+1 < len(rows) {
				f.note("skipped the rest from line %d on", p.lineAfter(rows[body+1]))
			}
			return body, nil
		case p.everyRow: // a prediction for totals does no harm
		case v == undecided:
			f.doubt = p.part.fault(line, "the row may hold totals or data; say --totals skip or --totals keep")
			return body, nil
		case v == likelyData:
			f.note("kept line %d, though it looks like totals (else say --totals skip)", line)
		}
	}
	return len(rows), nil
}

// countValued counts the rows above any totals, which only a pass of every row meets.
func (p *textPiece) countValued(rows []uint32) int {
	n := len(rows)
	for p.last && p.part.foot.keep > 0 && n > 0 && int(rows[n-1]) >= p.part.foot.totals {
		n--
	}
	return n
}

// countRemarks counts the last records that are one cell of prose, such as "Source: …" or "(12 rows)".
func (p *textPiece) countRemarks(rows []int) (n int) {
	for i := len(rows) - 1; i > 0; i-- {
		at, text := rows[i], p.cell(rows[i])
		fenced := len(text) > 0 && strings.IndexByte("(`*\x1a", text[0]) >= 0
		alone := p.isEmpty(at+1, at+p.width(at)) || p.part.isAligned() && p.width(at) != p.part.width && (fenced || bytes.HasSuffix(text, []byte(":")))
		if kind, _ := p.part.classify(text); kind != Text || !alone {
			break
		}
		if fenced || bytes.Contains(text, []byte(":")) || p.lineAfter(at) > p.lineAt(int(p.ends[rows[i-1]+p.width(rows[i-1])]))+1 {
			n = len(rows) - i
		}
		if len(rows)-i > 50 {
			break
		}
	}
	return n
}

func (p *textPiece) hasValue(at int) bool {
	for j := range p.width(at) {
		if kind, _ := p.part.classify(p.cell(at + j)); kind.Numeric() {
			return true
		}
	}
	return false
}
