package layout

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// divider finds where one table gives way to the next: at a blank line, any titles, and a header above values.
type divider struct {
	above  *record   // the last record with values
	header []string  // of the table that it belongs to
	since  []*record // the records after the blank line that followed it; of many, the first and the last few
}

// mostKept leaves room for the first record, a header of several rows, and its units.
const mostKept = 6

// take is given each record in turn. If that is the first row of another table, it returns the line on which the table starts.
func (d *divider) take(r *record) (line int64) {
	apart := r.AfterBlank || len(d.since) > 0
	if r.isWords() || apart && (r.isDetail() || r.isRuler() || slices.Equal(r.Cells, d.header)) {
		if d.above == nil {
			d.header = r.Cells
		} else if apart {
			d.since = append(d.since, r)
		}
		if len(d.since) > mostKept {
			d.since = slices.Delete(d.since, 1, 2)
		}
		return 0
	}
	if i := slices.IndexFunc(d.since, func(header *record) bool { return d.heads(header, r) }); i >= 0 {
		line = d.since[0].Line
		d.header = d.since[i].Cells
	}
	d.above = r
	d.since = d.since[:0]
	return line
}

// heads reports whether a record is the header of a row, and no faulty row of the table above.
func (d *divider) heads(header, row *record) bool {
	if header.isMarked() || row.values == 0 || header.reach < row.reach || header.reach > len(row.Cells) || !allDiffer(header.Cells) {
		return false
	}
	named := 0
	for j, name := range header.Cells[:row.reach] {
		if j > 0 && name == "" || standsForValue(name) {
			return false
		}
		named += count(row.kinds[j].Numeric())
	}
	above := shape(d.above.kinds)
	titled := d.since[0] != header && (d.since[0].filled == 1 || !above.admits(d.since[0]))
	return titled || slices.Equal(header.Cells, d.header) || !above.admits(header) && (named > 1 || !above.admits(row))
}

// fewestRows is how many records with values make a table that --table counts. Fewer are the details of an export.
const fewestRows = 2

// tables cuts a sample into one for each of its tables.
func (s *sample) tables() (tables []*sample) {
	var d divider
	from := 0
	for _, r := range s.records {
		if line := d.take(r); line > 0 {
			to := slices.IndexFunc(s.records, func(r *record) bool { return r.Line == line })
			tables = append(tables, newSample(s.dialect, s.records[from:to]))
			from = to
		}
	}
	if from == 0 {
		return []*sample{s}
	}
	return append(tables, newSample(s.dialect, s.records[from:]))
}

// chooseTable returns the table of a sample that has the longest run, or the first of several that have the same names.
func (f *finder) chooseTable(s *sample, first bool) *sample {
	tables := s.tables()
	best := tables[0]
	if first {
		return best
	}
	number := 1
	for _, t := range tables {
		if t.run.weight > best.run.weight && !slices.Equal(t.findHeading().names, best.findHeading().names) {
			best = t
			f.Table = number
		}
		rows := 0
		for _, r := range t.records {
			rows += count(r.values > 0 && !r.isDetail())
		}
		number += count(rows >= fewestRows)
	}
	if f.Table > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("took table %d, the longest (else say --table 1)", f.Table))
	}
	return best
}

// seekTable returns the line on which a table starts, however far down that is.
func (f *finder) seekTable(d Dialect, wanted int) (int64, error) {
	trial := f.Layout
	trial.Dialect = d
	var tables divider
	var start int64
	number, rows := 1, 0
	for written, err := range f.text.Records(trial) {
		if err != nil {
			return 0, read.InSource(f.text.Name, err)
		}
		r := newRecord(written, f.text.Notation)
		if line := tables.take(r); line > 0 {
			number += count(rows >= fewestRows)
			start = line
			rows = 0
		}
		rows += count(r.values > 0 && !r.isDetail())
		if number == wanted && rows >= fewestRows {
			return start, nil
		}
	}
	if number == wanted {
		return start, nil
	}
	const problem = "there is no table %d, as it holds %s; give the lines of another with --header-line and --last-line"
	return 0, f.fault(0, fmt.Errorf(problem, wanted, words.Count(min(number, wanted), "table")))
}
