package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table/internal/fixed"
)

// header describes an array.
type header struct {
	fields      []field // one with no name, unless the array is of records
	size        int64   // of an element
	rows, width int64
	fortran     bool
	start       int64 // of the data
}

// field is a value within an element.
type field struct {
	name   string
	offset int64
	fixed.Type
	kind   read.Kind
	letter byte  // NumPy's for the type
	months int   // in a tick of the calendar
	err    error // why it cannot be read
}

// durationTick returns the unit in which a field's durations are decoded, or 0 if it has none.
func (f *field) durationTick() time.Duration {
	if f.letter != 'm' {
		return 0
	}
	return ticks["D"]
}

// unusable is an array that is sound, but holds no columns.
type unusable struct{ error }

func (u unusable) Unwrap() error { return u.error }

var errDamaged = errors.New("the array is cut off or damaged; save it again")

// readHeader reads the Python dictionary that starts an array of so many bytes.
func readHeader(r io.Reader, size int64) (*header, error) {
	var lead [12]byte // the magic, the version, and a length of 2 bytes or, from version 2, of 4
	if _, err := io.ReadFull(r, lead[:10]); err != nil || string(lead[:6]) != "\x93NUMPY" {
		return nil, errDamaged
	}
	h := &header{start: 10}
	if lead[6] > 1 {
		_, _ = io.ReadFull(r, lead[10:]) // a failure shows below
		h.start = 12
	}
	length := int64(binary.LittleEndian.Uint32(lead[8:]))
	text, err := io.ReadAll(io.LimitReader(r, min(length, read.MaxRecordBytes)))
	h.start += length
	if lead[6] < 3 { // UTF-8 came with version 3
		text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	// The keys may come in any order, and in either kind of quotes.
	value := func(key, pattern string) string {
		match := regexp.MustCompile(`['"]` + key + `['"]\s*:\s*(` + pattern + `)`).FindSubmatch(text)
		if match == nil {
			return ""
		}
		return string(match[1])
	}
	descr := value("descr", `'[^']*'|"[^"]*"|\[.*\]`)
	order := value("fortran_order", `True|False`)
	shape := value("shape", `\([\d, L]*\)`)
	if err != nil || descr == "" || order == "" || shape == "" {
		return nil, errDamaged
	}
	h.fortran = order == "True"
	if err := h.readFields(descr); err != nil {
		return nil, err
	}
	if err := h.readShape(shape); err != nil {
		return nil, err
	}
	if h.size == 0 || float64(h.rows)*float64(h.width)*float64(h.size) > float64(size-h.start) {
		return nil, errDamaged
	}
	return h, nil
}

func (h *header) readShape(shape string) error {
	lengths := strings.FieldsFunc(shape, func(r rune) bool { return r < '0' || r > '9' })
	if len(lengths) == 0 || len(lengths) > 2 {
		return unusable{fmt.Errorf("it has %s, and a table has one or two; reshape it", words.Count(len(lengths), "dimension"))}
	}
	rows, rowsErr := strconv.ParseInt(lengths[0], 10, 64)
	if len(lengths) == 1 { // a vector is one column
		lengths = append(lengths, "1")
	}
	width, widthErr := strconv.ParseInt(lengths[1], 10, 64)
	h.rows, h.width = rows, width
	switch {
	case rowsErr != nil || widthErr != nil || rows > math.MaxInt:
		return errDamaged
	case width > read.MaxColumns/int64(len(h.fields)):
		return unusable{read.Errorf(read.ErrLimit, "it has more than the limit of %s columns; is it transposed?", words.Whole(read.MaxColumns))}
	}
	return nil
}

func (h *header) readFields(descr string) error {
	members := [][]string{{"", "", strings.Trim(descr, `'"`)}}
	if descr[0] == '[' {
		members = regexp.MustCompile(`\(['"](.*?)['"], *'([^']*)'\)`).FindAllStringSubmatch(descr, -1)
		nested := strings.Contains(descr, "', (") || strings.Contains(descr, "', [")
		if members == nil || nested || strings.Count(descr, "'), ")+1 != len(members) {
			return unusable{errors.New("its records have nested fields; save flat ones")}
		}
	}
	pattern := regexp.MustCompile(`^([<>|=])([A-Za-z])(\d{0,6})(?:\[(.*)\])?$`)
	for _, member := range members {
		parts := pattern.FindStringSubmatch(member[2])
		if parts == nil {
			return errDamaged
		}
		f := field{name: member[1], offset: h.size, letter: parts[2][0], kind: read.Number}
		if f.letter == 'O' {
			const problem = "it holds pickled objects, which could run code and are never read; convert it with astype(float) or astype(str)"
			return unusable{errors.New(problem)}
		}
		f.BigEndian = parts[1] == ">"
		f.Size, _ = strconv.Atoi(parts[3])
		if !f.interpret(parts[4]) {
			f.err = fmt.Errorf("its type, %s, cannot be read; convert it with astype(float)", member[2])
		}
		h.fields = append(h.fields, f)
		h.size += int64(f.Size)
	}
	return nil
}

// The units of NumPy's times: those of a fixed length, and those of the calendar.
var (
	ticks = map[string]time.Duration{
		"W": 7 * 24 * time.Hour, "D": 24 * time.Hour, "h": time.Hour, "m": time.Minute,
		"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond,
	}
	monthsInTick = map[string]int{"Y": 12, "M": 1}
)

// interpret sets the field's type from its letter, and reports whether it can be read.
func (f *field) interpret(unit string) bool {
	usual := f.Size == 1 || f.Size == 2 || f.Size == 4 || f.Size == 8
	switch f.letter {
	case 'b', 'u':
		f.Class = fixed.Unsigned
		return usual
	case 'i':
		return usual
	case 'f':
		f.Class = fixed.Float
		return usual && f.Size > 1 || f.Size == 16 && !f.BigEndian
	case 'U':
		f.Size *= 4
		fallthrough
	case 'S':
		f.kind = read.Text
		return true
	case 'M':
		f.kind = read.Time
		fallthrough
	case 'm':
		f.Tick = ticks[unit]
		if f.letter == 'M' {
			f.months = monthsInTick[unit]
		}
		return f.Size == 8 && (f.Tick != 0 || f.months != 0)
	}
	return false
}
