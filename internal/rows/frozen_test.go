package rows_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/rowstest"
)

// frozen returns the piece of a design that has learned from the first 50 rows of a table.
func frozen(t *testing.T, data numtest.Table) rows.Piece {
	t.Helper()
	first := rowstest.Open(t, rowstest.Columns(data, 0, 50), 1)
	d := rowstest.Design(t, first, formula, "w")
	folds, roles, err := rows.Freeze(t.Context(), first, rows.Request{Demands: []rows.Demand{{Design: d}}})
	if err != nil || folds != 0 {
		t.Fatalf("got %d folds, and %v", folds, err)
	}
	return rows.Piece{Design: d, Rules: rows.FrozenRules(d, roles)}
}

func TestPiecesMergeIntoTheWhole(t *testing.T) {
	data := numtest.Random(13, 900)
	piece := frozen(t, data)
	order := rows.Demand{Design: piece.Design}
	merged := rows.Merged{Origin: "the pieces", Rules: piece.Rules, Tally: dataset.NewTally(piece.Rules.Inputs)}
	if _, err := merged.Data(order, 1); !errors.Is(err, read.ErrNoRows) {
		t.Errorf("with no pieces: got %v", err)
	}
	for _, span := range [][2]int{{0, 1}, {1, 700}, {700, 900}} {
		totals, err := piece.Sum(t.Context(), rowstest.Open(t, rowstest.Columns(data, span[0], span[1]), 2))
		numtest.Must(t, err)
		merged.Tally.Add(totals.Tally)
		merged.Moments = append(merged.Moments, totals.Moments[0]...)
	}
	d, err := merged.Data(order, 1)
	numtest.Must(t, err)
	weight := func(r int) float64 { return math.Ldexp(data.Numbers["w"][r], d.Layout.WeightExponent) }
	expectProducts(t, d.Moments.System(nil), denseProducts(d.Layout, data, weight, column(data, "y")), 1e-22)

	if _, err := d.Reweighted(t.Context(), nil, design.FittingExtended, ownWeights); d.CanPass() || err == nil {
		t.Errorf("a pass over rows that are gone gave %v", err)
	}
}

func TestAPieceMustSuitItsFrames(t *testing.T) {
	data := numtest.Random(14, 60)
	piece := frozen(t, data)
	data.Numbers["z"][55] = 1e200
	_, err := piece.Sum(t.Context(), rowstest.Open(t, rowstest.Source(data), 1))
	if err == nil || !strings.Contains(err.Error(), "the values of z differ") {
		t.Errorf("got %v", err)
	}
}
