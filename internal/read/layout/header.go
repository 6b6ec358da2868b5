package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// compare counts a record's cells that are like the numbers or times below them, and those that are not.
func (s *sample) compare(r *record) (like, unlike int) {
	for j, kind := range r.kinds[:min(len(r.kinds), s.width)] {
		if s.kinds[j].Numeric() && kind != read.Empty {
			like += count(kind == s.kinds[j])
			unlike += count(kind != s.kinds[j])
		}
	}
	return like, unlike
}

// reach returns the position after the last column that has values.
func (s *sample) reach() int {
	n := s.width
	for n > 1 && s.kinds[n-1] == read.Empty {
		n--
	}
	return n
}

// namesAll reports whether a record has a distinct name for every column, but perhaps an index.
func (s *sample) namesAll(r *record) bool {
	if len(r.Cells) < s.reach() || r.reach > s.width || strings.HasSuffix(r.Cells[0], ":") {
		return false
	}
	seen := map[string]bool{}
	for j, name := range r.Cells[:s.reach()] {
		if name == "" && j > 0 && s.kinds[j] != read.Empty || name != "" && seen[name] {
			return false
		}
		seen[name] = true
	}
	return true
}

// bodyStart returns the first record that is surely data.
func (s *sample) bodyStart() int {
	isData := func(r *record) bool {
		like, unlike := s.compare(r)
		return like > 0 && unlike == 0 && len(r.Cells) >= s.reach()
	}
	for i, r := range s.records {
		if r.filled > 1 && r.is(read.Number) == r.filled || isData(r) && (i+1 == len(s.records) || isData(s.records[i+1])) {
			return i
		}
	}
	return len(s.records)
}

// findHeader returns the record that names the columns, or −1, and the first row.
func (s *sample) findHeader() (header, first int) {
	if !s.hasValues() { // only its place tells a header from text
		header = slices.IndexFunc(s.records, func(r *record) bool { return r.filled > 1 || len(r.Cells) >= s.width })
		return header, header + 1
	}
	start := s.bodyStart()
	if header = s.fullHeader(start); header < 0 {
		header = s.partialHeader(start)
	}
	if header < 0 {
		afterTitles := slices.IndexFunc(s.records, func(r *record) bool { return r.filled > 1 || r.is(read.Text) == 0 })
		return -1, max(afterTitles, 0)
	}
	return header, s.afterUnits(header)
}

// afterUnits returns the first row below a header.
func (s *sample) afterUnits(header int) int {
	const mostUnitRows = 3
	first := header + 1
	for end := min(s.bodyStart(), first+mostUnitRows); first < end && s.holdsUnits(first); {
		first++
	}
	return first
}

func (s *sample) hasValues() bool { return slices.ContainsFunc(s.kinds, read.Kind.Numeric) }

// fullHeader returns the first record above the body that names every column in words, or −1.
// A later one wins after the details of an export: a blank line, or a name and its value.
func (s *sample) fullHeader(start int) int {
	header, afterDetail := -1, false
	for i, r := range s.records[:start] {
		like, unlike := s.compare(r)
		apart := r.AfterBlank || afterDetail && i+1 == start
		if like == 0 && unlike > 0 && s.namesAll(r) && (header < 0 || apart && r.is(read.Text) == r.filled) {
			header = i
		}
		afterDetail = s.kinds[0].Numeric() && r.kinds[0] == read.Text && r.is(read.Text) < r.filled
	}
	return header
}

// partialHeader returns the fullest record above the body whose names are not
// all there, are partly numbers, or do not fit the rows. It returns −1 for none.
func (s *sample) partialHeader(start int) int {
	header := -1
	for i, r := range s.records[:start] {
		like, unlike := s.compare(r)
		enough := r.filled > 1 || s.reach() == 1 || s.width == 2 && (r.Cells[0] == "" || r.Quoted && len(r.Cells) == 1)
		named := enough && (unlike > 0 || like == 0 && !s.recurs(i))
		if !named {
			continue
		}
		fuller := header < 0 || r.filled > s.records[header].filled && !s.namesAll(s.records[header]) && (like == 0 || s.namesAll(r))
		if fuller {
			header = i
		}
	}
	return header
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
	like, unlike := s.compare(r)
	if like > 0 || unlike == 0 || i+1 == len(s.records) || s.recurs(i) {
		return false
	}
	labels, plainWords := 0, 0
	for j, kind := range r.kinds[:min(len(r.kinds), s.width)] {
		labels += count(kind != read.Empty && !s.kinds[j].Numeric())
		if kind == read.Text && s.kinds[j].Numeric() {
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
	loneUnit := labels == 0 && s.width > 1 && !startsWithDigit(last)
	bracketed := last[0] == '(' || last[0] == '['
	return unlike > 1 || loneUnit || bracketed
}

// placeholders are what people write where a measurement is lacking.
var placeholders = strings.Fields("pending missing unknown none error failed tbd nd n.d. n.a. bdl lod loq")

// standsForValue reports whether text is a bound, such as <0.1, or a placeholder.
func standsForValue(cell string) bool {
	bound := strings.TrimLeft(cell, "<>≤≥~≈") != cell && strings.ContainsAny(cell, "0123456789") && !strings.HasSuffix(cell, ">")
	return bound || slices.Contains(placeholders, strings.ToLower(strings.TrimPrefix(cell, "<")))
}

// namedByNumbers reports whether a record that looks like data is a header:
// years, wavelengths or 0, 1, 2, in even steps and unlike the numbers below.
func (s *sample) namedByNumbers(i int) bool {
	r := s.records[i]
	var steps []int
	alike := 0 // whole numbers below that are of the size of the one above them
	for j, cell := range r.Cells {
		if r.kinds[j] != read.Number {
			continue
		}
		n, err := strconv.Atoi(cell)
		if k := len(steps); err != nil || k > 0 && n <= steps[k-1] || k > 1 && n-steps[k-1] != steps[1]-steps[0] {
			return false
		}
		steps = append(steps, n)
		for _, below := range s.records[i+1:] {
			m, err := strconv.Atoi(below.Cells[min(j, len(below.Cells)-1)])
			alike += count(err == nil && (n < 1000 || 10*max(m-n, n-m) < n))
		}
	}
	if len(steps) < 2 || i+1 == len(s.records) {
		return false
	}
	counts := steps[0] == 0 && steps[1] == 1
	years := len(steps) > 2 && steps[0] >= 1900 && steps[len(steps)-1] <= 2100
	large := steps[0] >= 100 && (len(steps) > 2 || r.is(read.Text) > 0)
	cellsBelow := len(steps) * len(s.records[i+1:])
	switch {
	case counts && r.Cells[0] == "": // as pandas writes a matrix
		return true
	case years && 2*alike < cellsBelow:
		return true
	}
	return alike == 0 && (counts || large)
}

// hasRowNames reports whether the first column could be R's row names, which have no name above them.
func (s *sample) hasRowNames(first int) bool {
	seen := map[string]bool{}
	for _, r := range s.records[first:] {
		// With commas, a bare number too many is more likely half of a decimal.
		if seen[r.Cells[0]] || len(r.Cells) != s.width || s.dialect.Separator == ',' && !r.Quoted && r.kinds[0] != read.Text {
			return false
		}
		seen[r.Cells[0]] = true
	}
	// Without one of these signs, the extra cell may as well be part of a name, or of a time.
	r := s.records[first]
	numbered := r.Cells[0] == "1" || r.Cells[0] == "0"
	if r.Quoted || numbered || s.dialect.Separator == '\t' {
		return true
	}
	return s.kinds[0] == read.Text && s.kinds[1] != read.Text && s.dialect.Separator != ','
}

func startsWithDigit(cell string) bool { return cell != "" && '0' <= cell[0] && cell[0] <= '9' }
