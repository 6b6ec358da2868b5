package xlsx

import (
	"encoding/xml"
	"math"
	"regexp"
	"strings"
	"time"
)

// readStyles finds the styles that show a number as a date or a time of day,
// which is all that tells a date from a number.
func (w *workbook) readStyles(d *xml.Decoder, e *xml.StartElement) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numberFormat `xml:"numFmts>numFmt"`
		Cells  []numberFormat `xml:"cellXfs>xf"`
	}
	err := d.DecodeElement(&styles, e)
	literal := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	elapsed := regexp.MustCompile(`\[(h+|m+|s+)\]`)
	custom := map[int]bool{}
	for _, f := range styles.Custom {
		code := strings.ToLower(f.Code)
		fields := literal.ReplaceAllString(code, "")
		custom[f.ID] = strings.ContainsAny(fields, "ymdhs") && !strings.ContainsAny(fields, "#?") && !elapsed.MatchString(code)
	}
	for _, f := range styles.Cells {
		date, found := custom[f.ID]
		builtIn := 14 <= f.ID && f.ID <= 22 || 27 <= f.ID && f.ID <= 36 || f.ID == 45 || f.ID == 47 || 50 <= f.ID && f.ID <= 58
		w.dates = append(w.dates, date || !found && builtIn)
	}
	return err
}

// formatSerial writes a count of days in ISO 8601, to the millisecond.
func (w *workbook) formatSerial(serial float64) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.since04 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.UnixMilli(epoch.UnixMilli() + int64(math.Round(serial*24*60*60*1000))).UTC()
	switch {
	case 0 <= serial && serial < 1:
		return t.Format("15:04:05.999")
	case serial == math.Trunc(serial):
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}
