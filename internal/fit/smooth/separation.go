package smooth

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// moved is the least change in η, in one step, of whatever drifts.
const moved = 0.01

// reportDrift takes away the estimates that have no finite value, and names their terms and their rows.
func (s *stepper) reportDrift(ctx context.Context, described *summary.Fit) error {
	if s.drift == nil {
		return nil
	}
	found := &summary.Separation{Terms: []string{}}
	nan := math.NaN()
	for j, c := range described.Coefficients {
		if math.Abs(s.drift[j]) > moved {
			described.Coefficients[j] = summary.Coefficient{Term: c.Term, Estimate: nan, StdError: nan, T: nan, P: nan, Low: nan, High: nan}
			found.Terms = append(found.Terms, c.Term)
		}
	}
	for k, t := range s.plain.terms {
		if slices.ContainsFunc(t.coordinates, func(c coordinate) bool { return math.Abs(c.in(s.drift)) > moved }) {
			described.Smooths[k].P, described.Smooths[k].ChiSquared = nan, nan
			found.Terms = append(found.Terms, t.label)
		}
	}
	if !s.data.CanPass() {
		return s.data.Fault("separation: the terms predict some rows perfectly, so there is no finite estimate for %s; "+
			"drop or join such terms, or use fit, which still estimates the others", words.List(found.Terms))
	}
	if err := s.findDrifting(ctx, found); err != nil {
		return err
	}
	described.Family.Separation = found
	described.Warnings = append(described.Warnings, fmt.Sprintf("separation: the terms predict %s perfectly, so there is no finite "+
		"estimate for %s; the others are fitted to the other rows; drop or join such terms",
		words.Count(found.Count, "row"), words.List(found.Terms)))
	return nil
}

// findDrifting counts the rows that the drift moves, and lists the first of them.
func (s *stepper) findDrifting(ctx context.Context, found *summary.Separation) error {
	const listed = 1000
	moves := make([]float64, read.BlockRows)
	return s.data.EachBlock(ctx, rows.Pass{Serial: true}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: func(b rows.Block) error {
			s.data.Layout.Combine(moves[:b.N], b.Rows, s.drift)
			for r, move := range moves[:b.N] {
				if math.Abs(move) < moved {
					continue
				}
				found.Count++
				if found.Count <= listed {
					found.Rows = append(found.Rows, b.Values.Index(r)+1)
				}
			}
			return nil
		}}
	})
}
