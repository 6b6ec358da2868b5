package differential

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

// result is a model from one route, beside the reference's optimum.
type result struct {
	// cancelled is true under a penalty if a level's power may be 10⁻¹³ of the centre's. The
	// penalty acts on that plain column, of which the centred sums then hold only a few digits.
	cancelled bool
	*testing.T
	trial     *trial
	spec      regress.Spec
	model     *regress.Model
	got       summary.Fit
	estimates vector // in the reference's order, and 0 where left out
	want      *optimum
	failed    map[string]bool
}

func newResult(t *testing.T, trial *trial, spec regress.Spec, m *regress.Model) *result {
	r := &result{T: t, trial: trial, spec: spec, model: m, got: m.Summary(), estimates: newVector(trial.p), failed: map[string]bool{}}
	found := 0
	for _, c := range r.got.Coefficients {
		j, known := trial.columns[c.Term]
		if known {
			found++
		}
		switch {
		case math.IsNaN(c.Estimate) || c.Estimate == 0:
		case known:
			r.estimates[j].SetFloat64(c.Estimate)
		default:
			t.Fatalf("%s has the estimate %v, but no row has that column", c.Term, c.Estimate)
		}
	}
	if found != trial.p || r.got.Rows != int64(len(trial.usable)) {
		t.Fatalf("got %d rows and %d of the columns, want %d and %d", r.got.Rows, found, len(trial.usable), trial.p)
	}
	for given, used := range map[regress.Penalty]float64{spec.Ridge: r.got.Ridge, spec.Lasso: r.got.Lasso} {
		if given != regress.Auto() && given != regress.Lambda(used) && (given != regress.Penalty{} || used != 0) {
			t.Fatalf("the penalty is %v, want %+v", used, given)
		}
	}
	r.want = trial.optimum(penalty{r.got.Ridge, r.got.Lasso, spec.NoScale}, r.estimates)
	return r
}

// near reports the first value of each name that is off by more than is allowed.
func (r *result) near(name, of string, got, want, allowed float64) {
	r.Helper()
	if r.cancelled {
		allowed = max(allowed, 0.002*math.Abs(want))
	}
	if off := math.Abs(got - want); !(off <= allowed) && !r.failed[name] {
		r.failed[name] = true
		r.Errorf("%s %s = %.15g, want %.15g: off by %.2g times what is allowed", name, of, got, want, off/allowed)
	}
}

// cancels reports whether the table has such levels.
func (t *trial) cancels() bool {
	return t.has(drifting) && t.has(stuck) && strings.Contains(t.terms, "poly")
}

// spread is the RMSE of the model with no slopes.
func (t *trial) spread() float64 { return math.Sqrt(t.squares(t.p) / rounded(t.weight())) }

func (r *result) predict(interval regress.Interval) *regress.Predictions {
	source := inMemory(each(r.trial.probes, func(probe row) record { return probe.record }))
	p, err := r.model.Predict(r.Context(), source, regress.PredictOptions{Interval: interval})
	if err != nil {
		r.Fatal(err)
	}
	return p
}

// compareFit compares what is unique even where the coefficients are not.
func (r *result) compareFit(tolerance float64) {
	sse := r.want.sse()
	total := r.trial.squares(r.trial.p)
	allowed := tolerance * (sse + tolerance*total)
	if r.got.Ridge+r.got.Lasso > 0 {
		allowed = tolerance * (math.Sqrt(sse*total) + tolerance*total) // the SSE is not at its minimum, so it moves as the fit does
	}
	r.near("SSE", "", r.got.SSE, sse, allowed)
	r.near("R²", "", r.got.RSquared, 1-sse/total, tolerance)
	for i, got := range r.predict(regress.NoInterval).Values {
		probe := r.trial.probes[i]
		want := rounded(probe.times(r.want.b))
		// An objective says less about a row of small weight.
		lightness := max(1, math.Sqrt(rounded(r.trial.weight())/float64(len(r.trial.rows))/probe.weight()))
		r.near("prediction", "", got, want, tolerance*r.trial.spread()*lightness+tenDigits*math.Abs(want)+r.trial.blur(probe, r.want.b))
	}
}

func (r *result) compareObjective() {
	if !r.got.Solver.Converged {
		r.Errorf("it has not converged: %q", r.got.Warnings)
	}
	least := r.want.sse()/2 + r.want.cost(r.want.b)
	r.near("objective", "", r.got.SSE/2+r.want.cost(r.estimates), least, 1e-9*least+1e-20*r.trial.squares(r.trial.p))
}

// checkOptimality holds a lasso to its documented conditions, beside what rounding the estimates can do to a slope.
func (r *result) checkOptimality() {
	o := r.want
	if o.lasso == 0 {
		return
	}
	b := o.withBestIntercept(r.estimates)
	size := 0.0
	for j := range b {
		size += math.Abs(rounded(&b[j])) * math.Sqrt(o.squares(j))
	}
	promised := max(1e-11*o.lasso, 1e-14*o.ceiling())
	for _, c := range r.got.Coefficients {
		j, known := r.trial.columns[c.Term]
		if !known || o.scales[j].Sign() == 0 {
			continue
		}
		scale := rounded(&o.scales[j])
		slope := rounded(o.slope(j, b))/scale - o.ridge*scale*c.Estimate
		want := math.Copysign(o.lasso, c.Estimate)
		if c.Estimate == 0 {
			want = min(max(slope, -o.lasso), o.lasso)
		}
		r.near("slope", c.Term, slope, want, promised+0x1p-50*size*math.Sqrt(o.squares(j))/scale)
	}
}

// compareInference compares the rank, intervals and, where they are unique, the estimates and their standard errors.
func (r *result) compareInference() {
	t, o := r.trial, r.want
	r.near("rank", "", float64(r.got.Rank), float64(o.rank()), 0)
	freedom := float64(len(t.usable) - o.rank())
	variance := o.sse() / max(freedom, 1)
	if freedom > 0 && r.got.StdErrors == "" {
		critical := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
		p := r.predict(regress.ConfidenceInterval)
		for i, probe := range t.probes {
			u, h := probe.influence(t.inverse())
			reach := critical * math.Sqrt(variance*rounded(h))
			allowed := (t.byRow()+t.blur(probe, u)/rounded(h))*reach + 0x1p-50*math.Abs(p.Values[i])
			r.near("interval", "above", p.High[i]-p.Values[i], reach, allowed)
			r.near("interval", "below", p.Values[i]-p.Low[i], reach, allowed)
		}
	}
	blur := t.residualBlur(t.probes, o) / math.Sqrt(o.sse()/rounded(t.weight()))
	for _, c := range r.got.Coefficients {
		j, known := t.columns[c.Term]
		if !known || o.rank() < o.p || freedom == 0 {
			continue
		}
		estimate := rounded(&o.b[j])
		stdError := math.Sqrt(variance * rounded(&t.inverse()[j][j]))
		r.near("estimate", c.Term, c.Estimate, estimate, tenDigits*max(math.Abs(estimate), stdError/8))
		tolerance := tenDigits
		if r.got.StdErrors == "hc3" {
			stdError = t.hc3()[j]
			tolerance = t.byRow() + blur
		}
		withheld := r.got.StdErrors == "hc3" && t.has(drifting) && math.IsNaN(c.StdError)
		if !math.IsNaN(stdError) && !withheld {
			r.near("standard error", c.Term, c.StdError, stdError, tolerance*stdError)
		}
	}
}

// byRow is the tolerance of what rests on rows' leverages, which are in float64, or on solves that are not refined.
func (t *trial) byRow() float64 {
	if t.has(drifting) {
		return 1e-5
	}
	return 1e-9
}

// sandwich returns the HC3 standard errors. A row of leverage 1 gets the pooled variance.
// They are NaN if drift takes a leverage so near 1 that regress cannot tell it from 1.
func (t *trial) sandwich() []float64 {
	o := t.optimum(penalty{}, nil)
	pooled := o.sse() / float64(len(t.rows)-o.rank())
	variances := newVector(o.p)
	for _, r := range t.rows {
		u, h := r.influence(t.inverse())
		meat := mul(r.w, exact(pooled))
		if free := sub(exact(1), mul(r.w, h)); free.Cmp(shrunk(exact(1), 200)) > 0 {
			if t.has(drifting) && rounded(free) < 1e-9 {
				return slices.Repeat([]float64{math.NaN()}, o.p)
			}
			score := quo(mul(r.w, sub(r.y, r.times(o.b))), free)
			meat = mul(score, score)
		}
		for j := range u {
			u[j].Set(mul(&u[j], &u[j]))
		}
		variances.addScaled(meat, u)
	}
	errors := make([]float64, o.p)
	for j := range errors {
		errors[j] = math.Sqrt(rounded(&variances[j]))
	}
	return errors
}

// residualBlur returns the greatest blur of some rows' fitted values.
func (d *design) residualBlur(rows []row, o *optimum) (most float64) {
	for _, r := range rows {
		most = max(most, d.blur(r, o.b))
	}
	return most
}
