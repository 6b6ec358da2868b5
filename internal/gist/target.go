package gist

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/table"
)

// quantity returns the name of what is predicted: "price" for log(price).
func (s *subject) quantity() string { return s.core.Layout.Response.Quantity.Label }

// isShare reports whether the predictions are chances or shares, from 0 to 1.
func (s *subject) isShare() bool {
	f := s.core.Family()
	return f != nil && f.Name == family.Binomial
}

func (s *subject) isYesOrNo() bool { return s.isShare() && s.core.Layout.Trials == "" }

// event says what a yes is.
func (s *subject) event() string { return s.quantity() + " is " + cmp.Or(s.fit.Family.Event, "1") }

func (s *subject) title() string {
	name := s.quantity()
	switch exposure := probe.Exposure(s.core); {
	case s.fan != nil:
		return "Predicting the range of " + name
	case s.fit.Quantile != nil && s.fit.Quantile.Quantile == 0.5:
		return "Predicting the middle value of " + name
	case s.fit.Quantile != nil:
		return "Predicting the level that " + name + " stays under " + percent(s.fit.Quantile.Quantile) + " of the time"
	case s.isYesOrNo():
		return "Predicting the chance that " + s.event()
	case s.isShare():
		return "Predicting " + name + " as a share of " + s.core.Layout.Trials
	case exposure >= 0:
		return "Predicting " + name + " for a given " + s.model.Inputs()[exposure].Name
	case s.core.Forecasts():
		return "Forecasting " + name
	}
	return "Predicting " + name
}

// guess names the prediction that needs no model.
func (s *subject) guess() string {
	if s.fit.Quantile != nil {
		return "one figure for every row"
	}
	return "always guessing the average"
}

// amount writes a difference between two predictions, with its unit if the table gave one.
func (s *subject) amount(size float64) string {
	if s.isShare() {
		return number(100*size, 2) + " percentage points"
	}
	return s.withUnit(s.quantity(), size, 2)
}

// withUnit writes a number of some column as the table does: as $1,200, 5 kg or 4%.
func (s *subject) withUnit(column string, x float64, digits int) string {
	unit := s.core.Layout.Spellings[column].Unit
	last, _ := utf8.DecodeLastRuneInString(unit)
	switch {
	case unit == "":
		return number(x, digits)
	case unit == "%":
		return number(100*x, digits) + unit
	case unicode.Is(unicode.Sc, last):
		return unit + number(x, digits)
	}
	return number(x, digits) + " " + unit
}

// value writes one of an input's values. A number has the digits that tell places within some span apart.
func (s *subject) value(in regress.Input, x, span float64) string {
	const secondsPerDay, mostDigits = 24 * 60 * 60, 12
	switch {
	case in.Levels != nil:
		return in.Levels[int(x)]
	case in.Kind == table.Time && span < 2:
		return time.Unix(int64(math.Round(x*secondsPerDay)), 0).UTC().Format("15:04 on 2 Jan 2006")
	case in.Kind == table.Time:
		return time.Unix(int64(math.Round(x*secondsPerDay)), 0).UTC().Format("2 Jan 2006")
	case x == math.Trunc(x) && x >= 1800 && x < 2200: // it may be a year
		return strings.ReplaceAll(s.withUnit(in.Name, x, 4), ",", "")
	}
	digits := 2 + math.Ceil(math.Log10(max(math.Abs(x)/span, 1)))
	return s.withUnit(in.Name, x, int(min(digits, mostDigits)))
}

// number rounds to some significant digits, but keeps a whole number under 1,000 whole. It marks the thousands.
func number(x float64, digits int) string {
	if x < 0 {
		return "−" + number(-x, digits)
	}
	if x >= 100 {
		digits = max(digits, 3)
	}
	text := words.Number(x, digits)
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return words.Whole(whole)
	}
	return text
}

// percent writes a share, with the digits that tell it from 100%.
func percent(share float64) string {
	digits := 2
	if share > 0.97 && share < 1 {
		digits = 2 - int(math.Floor(math.Log10(1-share)+1e-9)) - 1
	}
	return number(100*share, digits) + "%"
}
