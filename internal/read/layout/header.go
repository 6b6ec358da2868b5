package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// heading is the records above the rows that belong to the table.
// Those from top to units hold the names, and those from there to first hold units.
type heading struct {
	names             []string // nil if there are none
	top, units, first int
}

// findHeading takes the names from the records just above the rows.
func (s *sample) findHeading() heading {
	if !s.shape.hasValues() { // only its place tells a header from text
		top := slices.IndexFunc(s.records, func(r *record) bool { return r.filled > 1 || len(r.Cells) >= s.width() })
		return s.headedBy(top)
	}
	row := s.firstRow()
	header := s.fullHeader(row)
	if (header < 0 || s.records[row].AfterBlank && s.records[row].isRuler()) && s.namedByNumbers(row) {
		return s.headedBy(row)
	}
	if h, found := s.stackedHeader(row, header); found {
		return h
	}
	if header < 0 {
		header = s.partialHeader(row)
	}
	if header >= 0 {
		return s.headedBy(header)
	}
	first := max(slices.IndexFunc(s.records[:row+1], func(r *record) bool { return r.filled > 1 && !r.isDetail() || r.words == 0 }), 0)
	return heading{top: first, units: first, first: first}
}

// headedBy returns the heading whose names are those of one record.
func (s *sample) headedBy(header int) heading {
	return s.withUnits(heading{names: s.records[header].names(), top: header, units: header + 1})
}

// withUnits finds the first row below the names.
func (s *sample) withUnits(h heading) heading {
	h.first = h.units
	for h.first < min(h.units+mostUnitRows, len(s.records)-1) && s.holdsUnits(h.first) {
		h.first++
	}
	// Beside a first column of values, any number of rows may describe the columns, each under a key such as "Unit".
	// Most must have text where the rows have values, or they may be rows whose first cell is a code.
	lead := h.first - h.units // of those that do, over those that do not
	for i := h.first; i < len(s.records)-1 && s.hasKey(s.records[i]); i++ {
		like, unlike := s.shape.compare(s.records[i])
		lead += count(like == 0 && unlike > 1) - count(like > 0)
		if like == 0 && lead > 1 {
			h.first = i + 1
		}
	}
	// Below several rows of names, pandas gives the name of the first column a row of its own.
	last := s.records[h.first-1]
	if h.first > h.units && last.reach == 1 && len(h.names) > 1 && (h.names[0] == "" || h.first > h.top+2 && s.shape[0] == read.Time) {
		h.names[0] = last.Cells[0]
	}
	return h
}

const mostUnitRows = 3

// hasKey reports whether a record starts with a word where the rows have a value.
func (s *sample) hasKey(r *record) bool {
	return s.width() > 1 && s.shape[0].Numeric() && r.kinds[0] == read.Text && !standsForValue(r.Cells[0]) && !startsWithDigit(r.Cells[0])
}

// firstRow returns the first record that is surely data. It lies above the longest run if a faulty row has cut the table in two.
func (s *sample) firstRow() int {
	isFull := func(r *record) bool {
		return s.shape.isRow(r) && len(r.Cells) <= s.width() && r.reach >= s.shape.reach() && !r.isDetail()
	}
	for i, r := range s.records[:len(s.records)-1] {
		next := s.records[i+1]
		underNames := i > 0 && s.shape.isHeader(s.records[i-1]) && !next.AfterBlank
		inRun := i >= s.run.from && s.shape.isRow(r) && !r.isDetail()
		if inRun || isFull(r) && (isFull(next) || underNames || r.words == 0) {
			return i
		}
	}
	return len(s.records) - 1
}

// fullHeader returns the record above a row that names every column, or −1. Of several it is the first, since the others are units,
// unless they lie apart from it or name a column of dates as it does not.
func (s *sample) fullHeader(row int) int {
	header, apart := -1, false
	for i, r := range s.records[:row] {
		apart = apart || r.AfterBlank || i+1 == row && i > header+mostUnitRows && s.hasKey(r)
		if s.shape.isHeader(r) && (header < 0 || r.isWords() && (apart || s.namesDates(r) && !s.namesDates(s.records[header]))) {
			header = i
			apart = r.values > 0 && r.reach == 2 // a key and its value
			continue
		}
		keyAndValue := r.kinds[0] == read.Text && r.values > 0 && (s.shape[0].Numeric() || r.reach < s.shape.reach())
		apart = apart || r.isMarked() && (r.filled == 1 || r.isDetail()) || keyAndValue || len(r.Cells) == 1 && s.width() > 1
	}
	return header
}

func (s *sample) namesDates(r *record) bool {
	j := slices.Index(s.shape, read.Time)
	return j >= 0 && matchesAny(r.Cells[j], "date datum time period year month", strings.Contains)
}

// stackedHeader joins rows of names that name the columns only together, as under a merged cell.
// A full header needs no other row, unless it shares a cell with the one above it.
func (s *sample) stackedHeader(row, full int) (h heading, found bool) {
	isNames := func(r *record) bool {
		like, unlike := s.shape.compare(r)
		return like == 0 && unlike > 0 && r.reach > 1 && len(r.Cells) >= s.shape.reach() && !r.isDetail()
	}
	end := row
	if full >= 0 {
		end = full + 1
	} else if end > 0 && s.records[end-1].reach == 1 {
		end--
	}
	top := end
	for top > max(end-mostUnitRows, 0) && isNames(s.records[top-1]) && (top == end || !s.records[top].AfterBlank) {
		top--
	}
	if end-top < 2 || full >= 0 && !sharesName(s.records[end-2], s.records[end-1]) {
		return h, false
	}
	for to := top + 2; to <= end; to++ {
		if names := joinNames(s.records[top:to]); s.shape.namedBy(names) {
			return s.withUnits(heading{names: names, top: top, units: to}), true
		}
	}
	return h, false
}

func sharesName(upper, lower *record) bool {
	return upper.Cells[0] != "" && upper.Cells[0] == lower.Cells[0]
}

// joinNames makes names of several rows. The main row is the last with a name of its own in the first column.
// The rows below it add to its names, and those above it only to the names that it repeats.
func joinNames(rows []*record) []string {
	width := len(slices.MinFunc(rows, func(a, b *record) int { return len(a.Cells) - len(b.Cells) }).Cells)
	main := len(rows) - 1
	for main > 0 && (rows[main].Cells[0] == "" || sharesName(rows[main-1], rows[main])) {
		main--
	}
	repeats := map[string]int{}
	for _, name := range rows[main].Cells {
		repeats[name]++
	}
	names := make([]string, width)
	spanning := make([]string, len(rows)) // by row, the last name to the left
	for j := range names {
		own := rows[main].Cells[j]
		var parts []string
		for i, r := range rows {
			// An empty cell above a name belongs to the group on its left.
			if r.Cells[j] != "" || i == len(rows)-1 || rows[i+1].Cells[j] == "" {
				spanning[i] = r.Cells[j]
			}
			if spanning[i] != "" && (i >= main || own == "" || repeats[own] > 1) {
				parts = append(parts, spanning[i])
			}
		}
		names[j] = strings.Join(slices.Compact(parts), " ")
	}
	return names
}

// partialHeader returns the fullest record above a row whose names are not
// all there, are partly numbers, or do not fit the rows. It returns −1 for none.
func (s *sample) partialHeader(row int) int {
	header := -1
	for i, r := range s.records[:row] {
		like, unlike := s.shape.compare(r)
		enough := r.filled > 1 || s.shape.reach() == 1 || s.width() == 2 && (r.Cells[0] == "" || r.Quoted && len(r.Cells) == 1)
		named := enough && (unlike > 0 || like == 0 && !s.recurs(i)) && (!r.isDetail() || i+1 == row && s.shape.namedBy(r.Cells))
		if !named {
			continue
		}
		if header < 0 || s.fit(r) > s.fit(s.records[header]) && (like == 0 || s.shape.namedBy(r.Cells)) {
			header = i
		}
	}
	return header
}

// fit is higher for a likelier header. One cell more than the rows may be a name with a space, and many more are prose.
func (s *sample) fit(r *record) int {
	if r.filled > s.width() {
		return 2*s.width() - r.filled
	}
	return r.filled
}

// recurs reports whether a record has text that stands again below it, as names and units do not.
func (s *sample) recurs(i int) bool {
	for j, cell := range s.records[i].Cells {
		repeats := func(r *record) bool { return j < len(r.Cells) && r.Cells[j] == cell }
		if s.records[i].kinds[j] == read.Text && slices.ContainsFunc(s.records[i+1:], repeats) {
			return true
		}
	}
	return false
}

// holdsUnits tells a row of units from a row with a typo in it.
func (s *sample) holdsUnits(i int) bool {
	r := s.records[i]
	if line := strings.Join(r.Cells, ""); strings.Contains(line, "---") && strings.Trim(line, "-:") == "" { // a rule, as in Markdown
		return true
	}
	like, unlike := s.shape.compare(r)
	if like > 0 || unlike == 0 || s.recurs(i) {
		return false
	}
	labels, plainWords := 0, 0
	for j, kind := range r.kinds[:min(len(r.kinds), s.width())] {
		labels += count(kind != read.Empty && !s.shape[j].Numeric())
		if kind == read.Text && s.shape[j].Numeric() {
			if standsForValue(r.Cells[j]) {
				return false
			}
			plainWords += count(spell.IsPlainWord(r.Cells[j]))
		}
	}
	if labels > 0 && plainWords == unlike { // as in control,lost,lost
		return false
	}
	last := r.Cells[r.reach-1]
	loneUnit := labels == 0 && s.width() > 1 && (!startsWithDigit(last) || strings.HasSuffix(last, "=100"))
	bracketed := last[0] == '(' || last[0] == '['
	return unlike > 1 || loneUnit || bracketed
}

// namedByNumbers reports whether a record that looks like data is a header:
// years, wavelengths or 0, 1, 2, and unlike the numbers below.
func (s *sample) namedByNumbers(i int) bool {
	r, below := s.records[i], s.records[i+1:]
	numbers := r.numbering()
	if len(numbers) < 2 || len(below) == 0 {
		return false
	}
	alike := countAlike(r, below)
	even := true
	for k, n := range numbers {
		even = even && n == numbers[0]+k*(numbers[1]-numbers[0])
	}
	counts := even && numbers[0] == 0 && numbers[1] == 1
	large := even && numbers[0] >= 100 && (len(numbers) > 2 || r.words > 0)
	switch {
	case counts && r.Cells[0] == "": // as pandas writes a matrix
		return true
	case r.isRuler() && (i > 0 || r.AfterBlank || !areYears(numbers)) && len(below) > 1 && !slices.ContainsFunc(below, (*record).isRuler):
		return true
	case len(numbers) > 2 && areYears(numbers) && 2*alike < len(numbers)*len(below):
		return true
	}
	return alike == 0 && (counts || large)
}

// countAlike counts the whole numbers below a record that are of the size of the one above them.
func countAlike(r *record, below []*record) (alike int) {
	for j, cell := range r.Cells {
		n, err := strconv.Atoi(cell)
		if err != nil {
			continue
		}
		for _, row := range below {
			m, err := strconv.Atoi(row.Cells[min(j, len(row.Cells)-1)])
			alike += count(err == nil && (n < 1000 || 10*max(m-n, n-m) < n))
		}
	}
	return alike
}
