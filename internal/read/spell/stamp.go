package spell

import (
	"bytes"
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/regress/regress/internal/read"
)

var dateOrders = [...]string{read.DayFirst, read.MonthFirst, read.YearFirst}

// stamp is a date, a time of day or both, taken apart.
type stamp struct {
	fields, widths [3]int // of the date, as written; a month's name has width 0
	n              int
	order          string // "" if the spelling leaves it open
	mark           byte   // between the fields
	// short is a month and a small number, which may be a year or a day. It is no date until it is completed.
	short bool

	timed       bool
	clock, zone time.Duration
	half        byte // 'a' or 'p' on a 12-hour clock
}

// parseStamp reads numbers, names and a clock in any usual arrangement:
// 2024-01-31T09:30Z, 1/31/24 9:30 PM, Wed 31 Jan 2024, 2024년 1월 31일.
func parseStamp(cell []byte) (s stamp, ok bool) {
	ok = s.read(cell, &read.Spelling{})
	return s, ok
}

// read is parseStamp, and also reads what only a spelling makes a date: 20240131, or 24-01.
func (s *stamp) read(cell []byte, spelling *read.Spelling) bool {
	if spelling.Packed && s.readPacked(cell, cmp.Or(spelling.Date, spelling.Short)) {
		return true
	}
	return s.readFields(cell) && (!s.short || !s.numbered() || spelling.Short != "")
}

func (s *stamp) readFields(cell []byte) (ok bool) {
	const longest = 64
	for ok = len(cell) <= longest; ok && len(cell) > 0; {
		c := cell[0]
		n := countDigits(cell)
		switch {
		case n > 0 && n < len(cell) && cell[n] == ':':
			cell, ok = s.readClock(cell)
		case n > 0:
			ok = n <= 4 && s.add(atoi(cell[:n]), n)
			cell = cell[n:]
		case s.timed && (c == '+' || c == '-'):
			cell, ok = s.readZone(cell)
		case c == '-' || c == '/' || c == '.':
			ok = s.n > 0 || s.timed
			if s.n == 1 {
				s.mark = c
			}
			cell = cell[1:]
		case c == ' ' || c == ',':
			cell = cell[1:]
		default:
			cell, ok = s.readWord(cell)
		}
	}
	return ok && s.arrange()
}

func atoi(digits []byte) (n int) {
	for _, c := range digits {
		n = 10*n + int(c-'0')
	}
	return n
}

func (s *stamp) add(field, width int) bool {
	if s.n == len(s.fields) {
		return false
	}
	s.fields[s.n], s.widths[s.n] = field, width
	s.n++
	return true
}

// readClock reads h:mm, with any seconds and their fraction.
func (s *stamp) readClock(text []byte) (rest []byte, ok bool) {
	n := countDigits(text)
	if s.timed || n > 2 {
		return nil, false
	}
	s.timed = true
	s.clock = time.Duration(atoi(text[:n])) * time.Hour
	text = text[n:]
	for _, unit := range [...]time.Duration{time.Minute, time.Second} {
		if len(text) == 0 || text[0] != ':' {
			return text, true
		}
		if countDigits(text[1:]) != 2 || atoi(text[1:3]) > 60 {
			return nil, false
		}
		s.clock += time.Duration(atoi(text[1:3])) * unit
		text = text[3:]
	}
	if len(text) > 1 && (text[0] == '.' || text[0] == ',') && isDigit(text[1]) {
		unit := time.Second
		for text = text[1:]; len(text) > 0 && isDigit(text[0]); text = text[1:] {
			unit /= 10
			s.clock += time.Duration(text[0]-'0') * unit
		}
	}
	return text, true
}

// readZone reads ±hh, ±hhmm or ±hh:mm, which ends a stamp that has a date.
func (s *stamp) readZone(text []byte) (rest []byte, ok bool) {
	n := countDigits(text[1:])
	if s.n == 0 || n != 2 && n != 4 {
		return nil, false
	}
	hours := text[1:3]
	minutes := bytes.TrimPrefix(text[3:], []byte(":"))
	if n = countDigits(minutes); n != 0 && n != 2 {
		return nil, false
	}
	s.zone = time.Duration(60*atoi(hours)+atoi(minutes[:n])) * time.Minute
	if text[0] == '-' {
		s.zone = -s.zone
	}
	return minutes[n:], true
}

func (s *stamp) readWord(text []byte) (rest []byte, ok bool) {
	rest = bytes.TrimLeftFunc(text, unicode.IsLetter)
	written := text[:len(text)-len(rest)]
	if string(written) == "T" || string(written) == "Z" {
		return rest, true
	}
	word := strings.ToLower(string(written))
	switch word {
	case "utc", "gmt", "st", "nd", "rd", "th", "of", "at", "월", "일", "月", "日":
		return rest, true
	case "년", "年":
		s.mark, s.order = '-', read.YearFirst
		return rest, true
	case "am", "오전":
		s.half = 'a'
		return rest, true
	case "pm", "오후":
		s.half = 'p'
		return rest, true
	}
	abbreviates := func(name string) bool {
		return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
	}
	for month := time.January; month <= time.December; month++ {
		if abbreviates(month.String()) {
			return rest, s.add(int(month), 0)
		}
	}
	for day := range time.Weekday(7) {
		if abbreviates(day.String()) {
			return rest, true
		}
	}
	return nil, false
}

// arrange completes the date, and reports whether its shape is a usual one.
func (s *stamp) arrange() bool {
	if !s.arrangeClock() {
		return false
	}
	w := s.widths
	switch {
	case s.n == 0:
		s.setMonth(1970, 1)
		return s.timed
	case s.n == 1:
		return false
	case s.n == 2 && max(w[0], w[1]) <= 2:
		s.short = true
		return w[0]+w[1] > 0
	case s.n == 2: // a month stands for its first day
		return s.arrangeMonth()
	case w[0] == 4:
		s.order = read.YearFirst
	case w[0] == 0:
		s.order = read.MonthFirst
	case w[1] == 0:
		s.order = read.DayFirst
	case s.mark == '.' && w[2] == 2 && w[0]+w[1] < 4: // 1.2.10 is a version
		return false
	}
	return s.mark != 0 || w[0] == 0 || w[1] == 0
}

// arrangeMonth is arrange for a date of two fields.
func (s *stamp) arrangeMonth() bool {
	w := s.widths
	year, month := 0, 1 // positions
	if w[1] == 4 {
		year, month = 1, 0
	}
	s.setMonth(s.fields[year], s.fields[month])
	named := w[month] == 0
	numbered := w[month] <= 2 && (s.mark == '-' || s.mark == '/')
	return w[year] == 4 && (named || numbered)
}

// setMonth makes the date the first day of a month.
func (s *stamp) setMonth(year, month int) {
	s.fields = [3]int{year, month, 1}
	s.widths = [3]int{4, 2, 2}
	s.order = read.YearFirst
}

func (s *stamp) arrangeClock() bool {
	const half = 12 * time.Hour
	if s.half == 0 {
		return s.clock <= 2*half
	}
	if !s.timed || s.clock >= half+time.Hour {
		return false
	}
	s.clock %= half
	if s.half == 'p' {
		s.clock += half
	}
	return true
}

// positions returns those of the year, the month and the day in an order of all three.
func positions(order string) (y, m, d int) {
	switch order[0] {
	case 'y':
		return 0, 1, 2
	case 'm':
		return 2, 0, 1
	}
	return 2, 1, 0
}

// days returns the time, if it exists. The order counts only where the spelling leaves it open.
func (s *stamp) days(order string, firstYear int) (float64, bool) {
	if s.order != "" {
		order = s.order
	}
	y, m, d := positions(order)
	year := s.fields[y]
	month := time.Month(s.fields[m])
	day := s.fields[d]
	if s.widths[y] == 2 {
		year = fullYear(year, firstYear)
	} else if s.widths[y] != 4 {
		return 0, false
	}
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	inCalendar := time.January <= month && month <= time.December && day >= 1 && (day <= 28 || date.Day() == day)
	exists := inCalendar && s.widths[m] <= 2 && s.widths[d] <= 2 && s.widths[d] > 0
	return read.Days(date.Add(s.clock - s.zone)), exists
}

// exists reports whether the stamp is a real time in some order.
func (s *stamp) exists() bool {
	if s.short {
		number, _, width := s.shortFields()
		return number > 0 || width == 2
	}
	for _, order := range dateOrders {
		if _, ok := s.days(order, posixFirstYear); ok {
			return true
		}
	}
	return false
}

// season reports whether the stamp might as well be two years, as 2010-11 is.
func (s *stamp) season() bool { return s.n == 2 && !s.short && s.fields[1] == (s.fields[0]+1)%100 }
