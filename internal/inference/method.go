package inference

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// Method is a kind of standard errors. The zero value is the classic one.
type Method struct {
	// Name is "", "hc1", "hc3", "cluster" or "hac".
	Name string
	// Lags is for hac. It is −1 to have them chosen.
	Lags int
	rows.Related
}

// ParseMethod reads the value of --se. Its error follows the flag's name.
func ParseMethod(text string) (Method, error) {
	name, details, detailed := strings.Cut(text, ":")
	m := Method{Name: name}
	switch {
	case text == "" || text == "hc1" || text == "hc3":
		return m, nil
	case name == "cluster" && details != "":
		m.Clusters = splitList(details)
		if len(m.Clusters) > 2 || slices.Contains(m.Clusters, "") || len(m.Clusters) == 2 && m.Clusters[0] == m.Clusters[1] {
			return Method{}, fmt.Errorf("clusters by one column or by two, as in cluster:firm,year, but is %q", text)
		}
		return m, nil
	case name == "hac":
		m.Serial, m.Lags = true, -1
		if detailed && m.parseSerial(details) != nil {
			return Method{}, fmt.Errorf("hac takes a number of lags, a time and a unit, as in hac:4 or hac:4,time=year,unit=firm, but is %q", text)
		}
		return m, nil
	}
	return Method{}, fmt.Errorf("must be classic, hc1, hc3, cluster:COLUMN[,COLUMN] or hac[:LAGS], but is %q", text)
}

// splitList splits at the commas that are outside backticks, and drops those.
func splitList(text string) []string {
	items := []string{""}
	for k, part := range strings.Split(text, "`") {
		pieces := []string{part}
		if k%2 == 0 {
			pieces = strings.Split(part, ",")
		}
		items[len(items)-1] += pieces[0]
		items = append(items, pieces[1:]...)
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

func (m *Method) parseSerial(details string) error {
	for _, detail := range splitList(details) {
		switch key, column, _ := strings.Cut(detail, "="); {
		case key == "time" && column != "" && m.Time == "":
			m.Time = column
		case key == "unit" && column != "" && m.Unit == "":
			m.Unit = column
		case m.Lags >= 0 || column != "":
			return errors.ErrUnsupported
		default:
			lags, err := strconv.ParseUint(key, 10, 31)
			if err != nil {
				return err
			}
			m.Lags = int(lags)
		}
	}
	return nil
}

// Regression is a least-squares solution, and the rows that it is of.
type Regression struct {
	// Data has the solution's columns. Where those were projected, it is a view with a flat layout.
	Data     *rows.Data
	Solution *linear.Solution
	// Effects are those that were absorbed, in the order of each block's Absorbed levels.
	Effects []Effect
}

// Effect is an absorbed one.
type Effect struct {
	// Inputs holds the column of each of its categories, or the zero Input for an expression.
	Inputs []design.Input
	// Size is more than any level's number, and Levels counts those that have rows.
	Size, Levels int
}

// Projected reports whether the columns were changed by absorbed effects or instruments, so that a row has no leverage.
func (g Regression) Projected() bool { return g.Data.Layout != g.Solution.Layout }

// Errors returns those of a method, whose related columns the data has. HC3 is not for a projected regression.
func (g Regression) Errors(ctx context.Context, m Method) (Errors, error) {
	switch m.Name {
	case "hc1":
		return g.hc1(ctx)
	case "hc3":
		return HC3(ctx, g.Data, g.Solution)
	case "cluster":
		return g.clustered(ctx)
	case "hac":
		return g.neweyWest(ctx, m.Lags)
	}
	return Classic(g.Solution), nil
}

// hc1 returns White's errors, times √(n/(n − k)).
func (g Regression) hc1(ctx context.Context) (Errors, error) {
	s, l := g.Solution, g.Data.Layout
	errors := Errors{DF: s.ResidualDF(), Kind: "hc1"}
	if errors.DF <= 0 {
		return errors, nil
	}
	factor := float64(s.Rows) / errors.DF
	newResiduals := s.ResidualsIn(l)
	meat, err := sumMeat(ctx, g.Data, s, func() rows.Reweigher {
		residuals := newResiduals()
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, _ []float64) {
			weights = scores(l, residuals.Of(b.Rows), b.Rows)
			for r, score := range weights {
				weights[r] = factor * score * score
			}
			return weights, nil
		}}
	})
	if err != nil {
		return errors, err
	}
	sandwich := s.Sandwich(meat, g.Data.Threads)
	errors.takeFrom(s, sandwich)
	errors.complete(s, sandwich, math.MaxInt)
	return errors, nil
}
