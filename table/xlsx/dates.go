package xlsx

import (
	"math"
	"regexp"
	"strings"
	"time"
)

// display is how a style shows a number.
type display uint8

const (
	asNumber display = iota
	asDate           // with or without a clock
	asClock
)

// builtInDisplay returns that of a number format which Excel knows by its id alone.
func builtInDisplay(id int) display {
	switch {
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return asClock
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		return asDate
	}
	return asNumber
}

// readStyles finds the styles that show a number as a date or a time of day,
// which is all that tells a date from a number.
func (w *workbook) readStyles(s *scanner) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numberFormat `xml:"numFmts>numFmt"`
		Cells  []numberFormat `xml:"cellXfs>xf"`
	}
	err := s.decoder().Decode(&styles)
	literal := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	elapsed := regexp.MustCompile(`\[(h+|m+|s+)\]`)
	custom := map[int]display{}
	for _, f := range styles.Custom {
		code := strings.ToLower(f.Code)
		switch fields := literal.ReplaceAllString(code, ""); {
		case !strings.ContainsAny(fields, "ymdhs") || strings.ContainsAny(fields, "#?") || elapsed.MatchString(code):
			custom[f.ID] = asNumber
		case strings.ContainsAny(fields, "hs") && !strings.ContainsAny(fields, "yd"):
			custom[f.ID] = asClock
		default:
			custom[f.ID] = asDate
		}
	}
	for _, f := range styles.Cells {
		shown, found := custom[f.ID]
		if !found {
			shown = builtInDisplay(f.ID)
		}
		w.styles = append(w.styles, shown)
	}
	return err
}

// epoch returns the day from which a serial number counts.
func (w *workbook) epoch(serial float64, shown display) time.Time {
	const year = 366 // a clock that shows more days than these hides a date
	switch {
	case 0 <= serial && serial < 1, shown == asClock && math.Abs(serial) < year: // so 24:00 is one day after 0:00
		return time.Unix(0, 0)
	case w.since04:
		return time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case 0 < serial && serial < 60: // Excel counts a 29 February 1900. It has no dates before 1900, and their writers do not.
		return time.Date(1899, time.December, 31, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
}

// formatSerial writes a count of days in ISO 8601, to the millisecond.
func (w *workbook) formatSerial(serial float64, shown display) string {
	const day = 24 * 60 * 60 * 1000
	since1970 := w.epoch(serial, shown).UnixMilli() + int64(math.Round(serial*day))
	t := time.UnixMilli(since1970).UTC()
	switch {
	case 0 <= serial && serial <= 1 && since1970 == day:
		return "24:00:00"
	case 0 <= serial && serial < 1:
		return t.Format("15:04:05.999")
	case serial == math.Trunc(serial):
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}
