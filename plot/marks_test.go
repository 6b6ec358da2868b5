package plot

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/table"
)

func TestFitIsTheClosedFormLineWithItsBands(t *testing.T) {
	d := newRows()
	subject := d.fit(t, regress.Spec{Formula: "y ~ x"})
	var err error
	fresh := table.Columns(table.Numbers("x", []float64{5}))
	subject.New, err = subject.Model.Sample(t.Context(), fresh, regress.SampleOptions{Unanswered: true})
	if err != nil {
		t.Fatal(err)
	}
	panel := panelsOf(t, subject, Fit)[0]

	mean := stat.Mean(d.x, nil)
	sxx := (testRows - 1) * stat.Variance(d.x, nil)
	slope := stat.Covariance(d.x, d.y, nil) / stat.Variance(d.x, nil)
	line := func(x float64) float64 { return stat.Mean(d.y, nil) + slope*(x-mean) }
	sd := rmse(line, d.x, d.y) * math.Sqrt(testRows/(testRows-2.0))
	// The limits are ŷ ± t·s·√(noise + 1/n + (x − x̄)²/Sxx), where noise is 1 for a new row and 0 for the mean.
	checkLimits := func(m chart.Mark, noise float64) {
		t.Helper()
		half := func(x float64) float64 { return t18 * sd * math.Sqrt(noise+1.0/testRows+(x-mean)*(x-mean)/sxx) }
		same(t, "low "+m.Legend, m.Y, each(m.X, func(x float64) float64 { return line(x) - half(x) })...)
		same(t, "high "+m.Legend, m.To, each(m.X, func(x float64) float64 { return line(x) + half(x) })...)
	}

	points := markOf(t, panel, chart.Dots)
	same(t, "x", points.X, d.x...)
	same(t, "y", points.Y, d.y...)
	curve := markOf(t, panel, chart.Line)
	same(t, "the line's ends", []float64{curve.X[0], curve.X[len(curve.X)-1]}, slices.Min(d.x), 5)
	same(t, "the line", curve.Y, each(curve.X, line)...)
	bands := marksOf(t, panel, chart.Band, 2)
	if bands[0].Legend != "95% prediction band" || bands[1].Legend != "95% confidence band" {
		t.Errorf("the bands are %q and %q", bands[0].Legend, bands[1].Legend)
	}
	checkLimits(bands[0], 1)
	checkLimits(bands[1], 0)
	added := markOf(t, panel, chart.Diamonds)
	same(t, "the new prediction", slices.Concat(added.X, added.Y), 5, line(5))
	checkLimits(markOf(t, panel, chart.Bars), 1)
}

func TestFitOfACategoryIsItsMeans(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ g"}), Fit)[0]
	even, odd := parity(d.y, 0), parity(d.y, 1)
	means := []float64{stat.Mean(even, nil), stat.Mean(odd, nil)}
	pooled := (stat.Variance(even, nil) + stat.Variance(odd, nil)) / 2
	half := t18 * math.Sqrt(pooled/float64(len(even)))
	same(t, "the means", markOf(t, panel, chart.Diamonds).Y, means...)
	bars := markOf(t, panel, chart.Bars)
	same(t, "the intervals", slices.Concat(bars.Y, bars.To), means[0]-half, means[1]-half, means[0]+half, means[1]+half)
}

func TestFitByLevelIsEachLevelsOwnLine(t *testing.T) {
	d := newRows()
	for _, formula := range []string{"y ~ x * g", "y ~ g * x"} {
		panel := panelsOf(t, d.fit(t, regress.Spec{Formula: formula}), Fit)[0]
		for level, line := range marksOf(t, panel, chart.Line, 2) {
			same(t, line.Tag, line.Y, each(line.X, polynomial(parity(d.x, level), parity(d.y, level), 1))...)
		}
		same(t, "the even rows", markOf(t, panel, chart.Dots).Y, parity(d.y, 0)...)
		same(t, "the odd rows", markOf(t, panel, chart.Rings).Y, parity(d.y, 1)...)
	}
}

func TestActualAndResidualsAreThoseOfLeastSquares(t *testing.T) {
	d := newRows()
	subject := d.fit(t, regress.Spec{Formula: "y ~ x + z"})
	want := leastSquares(d.y, d.x, d.z)

	panel := panelsOf(t, subject, Actual)[0]
	points := markOf(t, panel, chart.Dots)
	same(t, "predicted", points.X, want.fitted...)
	same(t, "actual", points.Y, d.y...)
	diagonal := markOf(t, panel, chart.Dashes)
	same(t, "the diagonal", diagonal.Y, diagonal.X...)

	panel = panelsOf(t, subject, Residuals)[0]
	points = markOf(t, panel, chart.Dots)
	same(t, "fitted", points.X, want.fitted...)
	same(t, "residuals", points.Y, want.residuals...)
	same(t, "the rule", markOf(t, panel, chart.Rule).Y, 0)
}

func TestQQIsTheSortedResidualsAgainstNormalQuantiles(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x"}), QQ)[0]
	sorted := leastSquares(d.y, d.x).studentised(d.x)
	slices.Sort(sorted)
	// Φ⁻¹((i + ½)/n), where Φ⁻¹(p) = √2·erf⁻¹(2p − 1).
	quantiles := each(positions(testRows), func(i float64) float64 { return math.Sqrt2 * math.Erfinv(2*(i+0.5)/testRows-1) })
	points := markOf(t, panel, chart.Dots)
	same(t, "the quantiles", points.X, quantiles...)
	same(t, "the residuals", points.Y, sorted...)

	line := markOf(t, panel, chart.Dashes)
	for _, quartile := range []int{5, 14} {
		height := line.Y[0] + (quantiles[quartile]-line.X[0])*(line.Y[1]-line.Y[0])/(line.X[1]-line.X[0])
		same(t, "the line at a quartile", []float64{height}, sorted[quartile])
	}
}

func TestLeverageRingsTheGreatestCooksDistances(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x"}), Leverage)[0]
	want := leastSquares(d.y, d.x)
	leverage := each(d.x, func(x float64) float64 { return want.leverage(x) })
	studentised := want.studentised(d.x)
	points := markOf(t, panel, chart.Dots)
	same(t, "leverage", points.X, leverage...)
	same(t, "studentised residuals", points.Y, studentised...)

	// Cook's distance is in proportion to how far the fitted values move when a row is left out.
	cook := make([]float64, testRows)
	for r := range cook {
		without := polynomial(slices.Concat(d.x[:r], d.x[r+1:]), slices.Concat(d.y[:r], d.y[r+1:]), 1)
		cook[r] = floats.Distance(each(d.x, without), want.fitted, 2)
	}
	order := make([]int, testRows)
	floats.Argsort(cook, order)
	slices.Reverse(order)
	rings := markOf(t, panel, chart.Rings)
	same(t, "the rings' leverage", rings.X, each(order[:3], func(r int) float64 { return leverage[r] })...)
	same(t, "the rings' residuals", rings.Y, each(order[:3], func(r int) float64 { return studentised[r] })...)
	if labels := each(order[:3], func(r int) string { return fmt.Sprint("row ", r+1) }); !slices.Equal(rings.Labels, labels) {
		t.Errorf("the labels are %q, want %q", rings.Labels, labels)
	}
}

func TestEffectsHoldTheOtherPredictorAtItsMedian(t *testing.T) {
	d := newRows()
	panels := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ z + x"}), Effects)
	if len(panels) != 2 || panels[0].X.Label != "x" {
		t.Fatalf("of %d panels, the first is of %s, not of the stronger x", len(panels), panels[0].X.Label)
	}
	want := leastSquares(d.y, d.x, d.z)
	median := slices.Sorted(slices.Values(d.z))[testRows/2]
	effect := func(x float64) float64 { return want.predict(x, median) }
	line := markOf(t, panels[0], chart.Line)
	same(t, "the effect", line.Y, each(line.X, effect)...)
	band := markOf(t, panels[0], chart.Band)
	upper := func(x float64) float64 { return effect(x) + t17*math.Sqrt(want.variance*want.leverage(x, median)) }
	same(t, "the band", band.To, each(band.X, upper)...)
	partial := each(d.x, effect)
	floats.Add(partial, want.residuals)
	same(t, "the points", markOf(t, panels[0], chart.Dots).Y, partial...)
}

func TestAnEffectThatInteractsIsACurveForEachLevel(t *testing.T) {
	d := newRows()
	for r := 1; r < testRows; r += 2 {
		d.y[r] -= 6 * d.x[r]
	}
	subject := d.fit(t, regress.Spec{Formula: "y ~ x * g"})
	subject.Along = []string{"x"}
	for level, line := range marksOf(t, panelsOf(t, subject, Effects)[0], chart.Line, 2) {
		same(t, line.Tag, line.Y, each(line.X, polynomial(parity(d.x, level), parity(d.y, level), 1))...)
	}
}

func TestSurfaceIsThePlane(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x + z"}), Surface)[0]
	want := leastSquares(d.y, d.x, d.z)
	var plane []float64
	for _, z := range panel.Field.Y {
		for _, x := range panel.Field.X {
			plane = append(plane, want.predict(x, z))
		}
	}
	same(t, "the plane", panel.Field.Z, plane...)
	points := markOf(t, panel, chart.Dots)
	same(t, "the points", slices.Concat(points.X, points.Y, points.Shades), slices.Concat(d.x, d.z, d.y)...)
}

func TestCoefficientsAreTheEstimatesWithTheirIntervals(t *testing.T) {
	d := newRows()
	want := leastSquares(d.y, d.x, d.z)
	// Columns in unlike units are drawn per standard deviation, and so wide, which is 1000z, is drawn as z would be.
	for formula, scales := range map[string][]float64{
		"y ~ x + z":    {1, 1},
		"y ~ x + wide": {stat.PopStdDev(d.x, nil), stat.PopStdDev(d.z, nil)},
	} {
		panel := panelsOf(t, d.fit(t, regress.Spec{Formula: formula}), Coefficients)[0]
		dots := markOf(t, panel, chart.Dots)
		spans := markOf(t, panel, chart.Spans)
		same(t, "the places", slices.Concat(dots.Y, spans.Y), 0, 1, 0, 1)
		for j, scale := range scales {
			estimate := scale * want.beta[j+1]
			half := scale * t17 * math.Sqrt(want.variance*want.inverse.At(j+1, j+1))
			k := slices.IndexFunc(panel.Y.Names, func(name string) bool { return (name == "x") == (j == 0) })
			same(t, formula, []float64{spans.X[k], dots.X[k], spans.To[k]}, estimate-half, estimate, estimate+half)
		}
		if dots.X[0] < dots.X[1] {
			t.Errorf("%s: the estimates are not in order: %v", formula, dots.X)
		}
	}
}

func TestImportanceIsTheRiseInErrorFromShuffling(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var a, b, y []float64
	for r := range 4000 {
		a = append(a, random.NormFloat64())
		b = append(b, random.NormFloat64())
		y = append(y, a[r]+3*b[r])
	}
	source := table.Columns(table.Numbers("a", a), table.Numbers("b", b), table.Numbers("y", y))
	m, err := regress.Fit(t.Context(), source, regress.Spec{Hidden: []int{2}, Activation: "none", Solver: regress.LBFGS})
	if err != nil {
		t.Fatal(err)
	}
	panel := panelsOf(t, Subject{Model: m}, Importance)[0]
	if !slices.Equal(panel.Y.Names, []string{"b", "a"}) {
		t.Errorf("the predictors are %q", panel.Y.Names)
	}
	// The fit is exact, and shuffling a standard normal column with the slope β leaves errors of variance 2β².
	within(t, "the rises", 0.05, markOf(t, panel, chart.Dots).X, 3*math.Sqrt2, math.Sqrt2)
}

func TestBasisAddsUpToThePolynomial(t *testing.T) {
	d := newRows()
	panels := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ poly(x, 2)"}), Basis)
	lines := marksOf(t, panels[1], chart.Line, 4)
	want := each(lines[3].X, polynomial(d.x, d.y, 2))
	same(t, "the sum", lines[3].Y, want...)
	total := make([]float64, len(want))
	for j, function := range marksOf(t, panels[0], chart.Line, 3) {
		floats.Add(total, lines[j].Y)
		same(t, "the peak of "+function.Legend, []float64{floats.Norm(function.Y, math.Inf(1))}, 1)
		weight := lines[j].Y[0] / function.Y[0]
		same(t, "the part of "+function.Legend, lines[j].Y, each(function.Y, func(y float64) float64 { return weight * y })...)
	}
	same(t, "the parts together", total, want...)
}

// selection returns a model chosen among the degrees 0 to 3, and their errors by refitting.
func selection(t *testing.T, d rows) (subject Subject, train, cv []float64) {
	t.Helper()
	m, _, err := regress.Select(t.Context(), d.source(), regress.Spec{Formula: "y ~ poly(x, 0..3)", FoldColumn: "fold"}, regress.Candidates{})
	if err != nil {
		t.Fatal(err)
	}
	for degree := range 4 {
		_, held := d.crossValidate(ofDegree(degree))
		cv = append(cv, held)
		train = append(train, rmse(polynomial(d.x, d.y, degree), d.x, d.y))
	}
	return d.subject(t, m), train, cv
}

func TestComplexityIsTheErrorOfEachDegree(t *testing.T) {
	subject, train, cv := selection(t, newRows())
	panel := panelsOf(t, subject, Complexity)[0]
	if panel.X.Label != "Degree" || !slices.Equal(panel.X.Names, []string{"0", "1", "2", "3"}) {
		t.Errorf("the axis is %s, with %q", panel.X.Label, panel.X.Names)
	}
	same(t, "cross-validated", markOf(t, panel, chart.Dots).Y, cv...)
	same(t, "training", markOf(t, panel, chart.Rings).Y, train...)
	best := markOf(t, panel, chart.Diamonds)
	same(t, "the best", slices.Concat(best.X, best.Y), float64(floats.MinIdx(cv)), floats.Min(cv))
}

func TestGridAndSliderHaveTheCurveOfEachDegree(t *testing.T) {
	d := newRows()
	subject, _, _ := selection(t, d)
	grid := panelsOf(t, subject, Grid)
	framed := slices.Concat(panelsOf(t, subject, slider.Curves), panelsOf(t, subject, slider.Errors))
	cursors := marksOf(t, framed[1], chart.Rule, 4)
	for degree, frame := range marksOf(t, framed[0], chart.Line, 4) {
		for _, curve := range []chart.Mark{frame, markOf(t, grid[degree], chart.Line)} {
			// The model keeps these curves to a few digits only.
			within(t, fmt.Sprint("degree ", degree), 1e-4, curve.Y, each(curve.X, polynomial(d.x, d.y, degree))...)
		}
		same(t, "the rows", markOf(t, grid[degree], chart.Dots).Y, d.y...)
		same(t, "the cursor", cursors[degree].X, float64(degree))
		if frame.Frame != degree+1 || cursors[degree].Frame != degree+1 {
			t.Errorf("degree %d is in frame %d, and its cursor in %d", degree, frame.Frame, cursors[degree].Frame)
		}
	}
}

func TestLearningEndsAtTheErrorsOfTheFolds(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x", FoldColumn: "fold"}), Learning)[0]
	train, cv := d.crossValidate(ofDegree(1))
	held := markOf(t, panel, chart.Dots)
	last := len(held.X) - 1
	same(t, "the last point", []float64{held.X[last], held.Y[last], markOf(t, panel, chart.Rings).Y[last]}, 15, cv, train)
	if !slices.IsSorted(held.X) {
		t.Errorf("the numbers of rows are %v", held.X)
	}
}

func TestPathOfARidgeIsItsClosedForm(t *testing.T) {
	d := newRows()
	panels := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x", Ridge: regress.Auto(), FoldColumn: "fold"}), Path)
	slopes := markOf(t, panels[0], chart.Line)
	same(t, "the coefficient", slopes.Y, each(slopes.X, func(penalty float64) float64 { return ridgeSlope(d.x, d.y, penalty) })...)

	errors := markOf(t, panels[1], chart.Line)
	want := each(errors.X, func(penalty float64) float64 {
		_, cv := d.crossValidate(func(x, y []float64) func(float64) float64 {
			slope := ridgeSlope(x, y, penalty) / stat.PopStdDev(x, nil)
			return func(at float64) float64 { return stat.Mean(y, nil) + slope*(at-stat.Mean(x, nil)) }
		})
		return cv
	})
	same(t, "the error", errors.Y, want...)
	same(t, "the chosen penalty", markOf(t, panels[1], chart.Rule).X, errors.X[floats.MinIdx(want)])
}

func TestPathOfALassoIsTheSoftThreshold(t *testing.T) {
	d := newRows()
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ x", Lasso: regress.Auto(), FoldColumn: "fold"}), Path)[0]
	slopes := markOf(t, panel, chart.Line)
	unpenalised := ridgeSlope(d.x, d.y, 0)
	same(t, "the coefficient", slopes.Y, each(slopes.X, func(penalty float64) float64 { return max(unpenalised-penalty/testRows, 0) })...)
	if panel.X.Label != "Lasso penalty" {
		t.Errorf("the axis is %q", panel.X.Label)
	}
}

func TestLossAndDescentAreTheTextbooksSteps(t *testing.T) {
	const rate, epochs = 0.05, 12
	d := newRows()
	steps := regress.Descent{Rate: new(rate), Epochs: new(epochs)}
	subject := d.fit(t, regress.Spec{Formula: "y ~ x", Solver: regress.GD, NoScale: true, Descent: steps})
	sse := func(intercept, slope float64) float64 {
		return testRows * math.Pow(rmse(func(x float64) float64 { return intercept + slope*x }, d.x, d.y), 2)
	}
	var intercepts, slopes, losses []float64
	var intercept, slope float64
	for range epochs + 1 {
		intercepts = append(intercepts, intercept)
		slopes = append(slopes, slope)
		losses = append(losses, sse(intercept, slope))
		misses := each(d.x, func(x float64) float64 { return intercept + slope*x })
		floats.Sub(misses, d.y)
		intercept -= rate * floats.Sum(misses) / testRows
		slope -= rate * floats.Dot(misses, d.x) / testRows
	}

	loss := markOf(t, panelsOf(t, subject, Loss)[0], chart.Line)
	same(t, "the epochs", loss.X, positions(epochs+1)...)
	same(t, "the loss", loss.Y, losses...)

	panel := panelsOf(t, subject, Descent)[0]
	path := markOf(t, panel, chart.Line)
	same(t, "the intercepts", path.X, intercepts...)
	same(t, "the slopes", path.Y, slopes...)
	best := leastSquares(d.y, d.x)
	cross := markOf(t, panel, chart.Crosses)
	same(t, "the optimum", slices.Concat(cross.X, cross.Y), best.beta...)
	var heights []float64
	for _, y := range panel.Field.Y {
		for _, x := range panel.Field.X {
			heights = append(heights, math.Sqrt(sse(x, y)-best.sse))
		}
	}
	same(t, "the field", panel.Field.Z, heights...)
	same(t, "the contours", panel.Field.Levels, each(panel.Field.Labels, func(label string) float64 {
		level, _ := strconv.ParseFloat(label, 64)
		return math.Sqrt(level - best.sse)
	})...)
}
