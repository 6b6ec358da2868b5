package summary

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Absorbed describes the absorbed effects of a fit.
type Absorbed struct {
	Effects []AbsorbedEffect `json:"effects"`
	// Singletons counts the rows that their own levels fit perfectly. They are in no statistic, nor among the fit's Rows.
	Singletons int64 `json:"singletons"`
	// Sets is 1 if rows connect all the levels. Otherwise it counts the sets that the two effects of Between fall into.
	Sets    int      `json:"sets"`
	Between []string `json:"between,omitempty"`
}

// AbsorbedEffect is one of them. Its Levels leave out those that only singletons have.
type AbsorbedEffect struct {
	Name   string `json:"name"`
	Levels int    `json:"levels"`
}

// FirstStage is the regression of an instrumented column on the instruments and the other terms.
type FirstStage struct {
	Response    string        `json:"response"`
	Instruments []Coefficient `json:"instruments"`
	// F tests the instruments together, under the fit's own kind of standard errors. It has two degrees of freedom.
	F  float64 `json:"f"`
	DF []int64 `json:"df"`
	P  float64 `json:"p"`
}

// Timeline says what the lags of Newey–West errors run along.
type Timeline struct {
	// Time is empty for the order of the rows, and Unit for one series.
	Time string `json:"time,omitempty"`
	Unit string `json:"unit,omitempty"`
}

// notes returns the lines about the effects, of which there may be none.
func (a *Absorbed) notes() (lines []string) {
	if a == nil {
		return nil
	}
	var effects []string
	for _, effect := range a.Effects {
		effects = append(effects, effect.Name+" ("+words.Count(effect.Levels, "level")+")")
	}
	lines = []string{"Absorbed: " + words.List(effects)}
	if a.Singletons > 0 {
		lines = append(lines, "Singletons: left out "+words.Count(a.Singletons, "row")+" that the effects fit perfectly")
	}
	if a.Sets > 1 {
		lines = append(lines, fmt.Sprintf("Sets: %s fall into %s that no row connects, and their effects compare only within one",
			words.List(a.Between), words.Count(a.Sets, "set")))
	}
	return lines
}

// FirstStageTables returns, for each first stage, the coefficients of its instruments, with its test for a note.
func (s Fit) FirstStageTables() (tables []Table) {
	for _, first := range s.FirstStages {
		t := Fit{Coefficients: first.Instruments, Level: s.Level}.CoefficientTable()
		t.Rows[0][0] = "First stage of " + words.Printable(first.Response)
		if len(first.DF) == 2 {
			t.Notes = append(t.Notes, fmt.Sprintf("The instruments have an F of %s on %d and %s degrees of freedom, p %s.",
				words.Number(first.F, 5), first.DF[0], words.Whole(first.DF[1]), pValue(first.P)))
		}
		tables = append(tables, t)
	}
	return tables
}

// nameErrors names a kind of standard errors, as --se spells it. The timeline may be nil.
func nameErrors(kind string, along *Timeline) string {
	name, details, _ := strings.Cut(kind, ":")
	switch {
	case name == "cluster":
		return "clustered by " + details
	case name == "nid" || name == "ker":
		return name
	case name != "hac":
		return cmp.Or(strings.ToUpper(kind), "classic")
	}
	lags, _ := strconv.Atoi(details)
	text := "Newey–West, " + words.Count(lags, "lag")
	if along != nil {
		text += " along " + cmp.Or(along.Time, "the rows")
	}
	if along != nil && along.Unit != "" {
		text += " within " + along.Unit
	}
	return text
}

// slopes counts the coefficients that F tests.
func (s Fit) slopes() (count int64) {
	for _, c := range s.Coefficients {
		if !math.IsNaN(c.Estimate) {
			count++
		}
	}
	if s.ShowsIntercept() {
		count--
	}
	return count
}

// ShowsIntercept reports whether the first coefficient is the intercept. Absorbed effects take its place.
func (s Fit) ShowsIntercept() bool { return s.Intercept && s.Absorbed == nil }
