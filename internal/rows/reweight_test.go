package rows_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/table"
)

func TestReweightedGivesTheDenseWeightedProducts(t *testing.T) {
	data := numtest.Random(10, 1300)
	newWeight := func(r int) float64 { return float64(r%7) / 3 }
	for name, c := range map[string]struct {
		train   fold.Set
		working bool
	}{
		"all the rows":       {},
		"some folds":         {train: fold.Set{true, true, false, true}},
		"a working response": {working: true},
	} {
		t.Run(name, func(t *testing.T) {
			job := rowstest.Job{Source: rowstest.Source(data), Formula: formula, Weights: "w"}
			job.Request.Folding = rows.Folding{Validate: true, Column: "h"}
			d := job.Sum(t)
			working := func(r int) float64 { return float64(r%11) / 8 } // framed
			moments, err := d.Reweighted(t.Context(), c.train, design.FittingExtended, func() rows.Reweigher {
				return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) {
					for r := range b.N {
						row := int(b.Values.Index(r))
						weights = append(weights, newWeight(row))
						if c.working {
							response = append(response, working(row))
						}
					}
					return weights, response
				}}
			})
			numtest.Must(t, err)

			weight := func(r int) float64 {
				if c.train != nil && data.Levels["h"][r] == "h02" {
					return 0
				}
				return newWeight(r)
			}
			reference, y := d.Layout, column(data, "y")
			if c.working { // the same columns, beside a response that needs no frame
				reference, err = d.Design.Clone().LayoutOf(d.Layout.Levels)
				numtest.Must(t, err)
				reference.Arguments[2].Frame = design.Frame{}
				y = working
			}
			expectProducts(t, moments.System(d.Layout), denseProducts(reference, data, weight, y), 1e-22)
		})
	}
}

// logisticText returns the rows that testdata/logistic.R draws.
func logisticText() string {
	const modulus = 2147483647
	state := int64(1)
	draw := func() float64 {
		state = state * 16807 % modulus
		return float64(state) / modulus
	}
	text := []byte("y,x,z,g,w\n")
	for range 70_000 {
		x := 20 + 4*draw()
		z := draw() - 0.5
		g := math.Floor(3 * draw())
		w := 1 + math.Floor(3*draw())
		y := 0
		if draw() < logistic(x-22-2*z+g/2) {
			y = 1
		}
		text = fmt.Appendf(text, "%d,%v,%v,g%v,%v\n", y, x, z, g, w)
	}
	return string(text)
}

func logistic(eta float64) float64 { return 1 / (1 + math.Exp(-eta)) }

// newtonStep makes one step of IRLS from some stable coefficients, or from η = 0. It also returns the deviance that they have.
func newtonStep(t *testing.T, d *rows.Data, stable []float64) (next *linear.Solution, deviance float64) {
	t.Helper()
	frame := d.Layout.TargetFrame()
	moments, err := d.Reweighted(t.Context(), nil, design.FittingExtended, func() rows.Reweigher {
		var own float64
		weigh := func(b rows.Block) (weights, response []float64) {
			etas := make([]float64, b.N)
			if stable != nil {
				d.Layout.Combine(etas, b.Rows, stable)
				for r := range etas {
					etas[r] = frame.Restore(etas[r])
				}
			}
			for r, y := range b.Encoder.Target() {
				mu := logistic(etas[r])
				variance := mu * (1 - mu)
				working := etas[r] + (y-mu)/variance
				weights = append(weights, b.Values.Weight(r)*variance)
				response = append(response, (working-frame.Centre)*frame.Scale())
				own -= 2 * b.Values.Weight(r) * math.Log(y*mu+(1-y)*(1-mu))
			}
			return weights, response
		}
		return rows.Reweigher{Weigh: weigh, Commit: func() {
			deviance += own
			own = 0
		}}
	})
	numtest.Must(t, err)
	return linear.Solve(moments.System(d.Layout), 1), deviance
}

func TestReweightedFitsALogisticRegression(t *testing.T) {
	text := logisticText()
	input := &pipe{reader: strings.NewReader(text)}
	job := rowstest.Job{Source: table.Reader("the pipe", input), Formula: formula, Weights: "w", Threads: 3}
	job.Needs.Reweights = rows.ManyPasses
	d := job.Sum(t)

	solution, deviance := newtonStep(t, d, nil)
	for range 6 {
		solution, deviance = newtonStep(t, d, solution.Stable)
	}
	glm := []float64{-22.2439614497476, 1.01126781444854, -2.04315731267111, 0.493116036848296, 1.01493246012728}
	numtest.AllNear(t, "the estimates", solution.Estimates, glm, 1e-10)
	numtest.Near(t, "the deviance", deviance, 147121.280803137, 1e-12)

	// Each byte came once, and no copy of the text is left that could have been parsed again.
	if input.bytes != len(text) {
		t.Errorf("read %d bytes of %d", input.bytes, len(text))
	}
	if _, err := d.Table.CountUpTo(t.Context(), math.MaxInt64); err == nil {
		t.Error("the text was kept")
	}
}
