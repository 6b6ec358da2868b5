package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// gappy is rows whose x drifts from fold to fold, so that each has its own median.
type gappy struct{ fold, x, z, y []float64 }

func newGappy(n int) (g gappy) {
	random := rand.New(rand.NewPCG(7, 8))
	for r := range n {
		fold := float64(r % 3)
		x, z := 3*fold+random.NormFloat64(), random.NormFloat64()
		g.y = append(g.y, x*z+x+random.NormFloat64())
		if random.IntN(5) == 0 {
			x = math.NaN()
		}
		g.fold, g.x = append(g.fold, fold), append(g.x, x)
		g.z = append(g.z, z)
	}
	return g
}

func (g gappy) source(more ...table.Series) table.Source {
	own := []table.Series{table.Numbers("fold", g.fold), table.Numbers("x", g.x), table.Numbers("z", g.z), table.Numbers("y", g.y)}
	return table.Columns(append(own, more...)...)
}

// filledWithout returns the rows with the columns that a fill would make if it never saw one fold.
func (g gappy) filledWithout(fold float64) table.Source {
	var seen, filled, flags []float64
	for r, x := range g.x {
		if g.fold[r] != fold && !math.IsNaN(x) {
			seen = append(seen, x)
		}
	}
	slices.Sort(seen)
	for _, x := range g.x {
		flag := 0.0
		if math.IsNaN(x) {
			x, flag = (seen[len(seen)/2]+seen[(len(seen)-1)/2])/2, 1
		}
		filled, flags = append(filled, x), append(flags, flag)
	}
	return g.source(table.Numbers("filled", filled), table.Numbers("flag", flags))
}

func TestFillsAreLearnedInsideEachFold(t *testing.T) {
	for _, n := range []int{300, 40_000} { // on either side of a sample that holds all the rows
		g := newGappy(n)
		for _, ridge := range []regress.Penalty{{}, regress.Lambda(float64(n) / 10)} {
			var sse float64
			for fold := range 3 {
				rows := g.filledWithout(float64(fold))
				spec := regress.Spec{Formula: "y ~ filled * z + flag", Ridge: ridge, Test: where(rows, fmt.Sprint("fold == ", fold))}
				test := fitSpec(t, where(rows, fmt.Sprint("fold != ", fold)), spec).Summary().Test
				sse += test.RMSE * test.RMSE * float64(test.Rows)
			}
			spec := regress.Spec{Formula: "y ~ x * z", Ridge: ridge, Missing: regress.FillMissing, FoldColumn: "fold"}
			m := fitSpec(t, g.source(), spec)
			near(t, fmt.Sprint("the error on ", n, " rows"), 1e-9, values(m.Summary().CV.RMSE), math.Sqrt(sse/float64(n)))

			whole := fitSpec(t, g.filledWithout(-1), regress.Spec{Formula: "y ~ filled * z + flag", Ridge: ridge})
			near(t, "the final fit", 1e-9, values(m.Summary().RMSE), whole.Summary().RMSE)
		}
	}
}

func TestASelectOnALongTableSharesItsMedians(t *testing.T) {
	for n, tolerance := range map[int]float64{300: 1e-9, 40_000: 0.1} {
		g := newGappy(n)
		spec := regress.Spec{Formula: "y ~ x * z", FoldColumn: "fold"}
		_, selection, err := regress.Select(t.Context(), g.source(), spec, regress.Candidates{Readable: true})
		if err != nil {
			t.Fatal(err)
		}
		spec.Missing = regress.FillMissing
		near(t, fmt.Sprint(n, " rows"), tolerance, values(selection.Candidates[1].CVRMSE), fitSpec(t, g.source(), spec).Summary().CV.RMSE)
	}
}

func TestEveryRowGetsAPrediction(t *testing.T) {
	const rows = "x,code,g,y\n1,1,a,3\n2,2,b,4\n3,,b,9\n4,1,b,8\n9,2,a,20\n5,,a,7\n6,10,b,11\n7,10,b,15\n"
	m := fitSpec(t, text(rows), regress.Spec{Formula: "y ~ x + C(code) + g", Missing: regress.FillMissing})
	if want := []string{"(Intercept)", "x", "code[2]", "code[10]", "code[(missing)]", "g[b]"}; !slices.Equal(terms(m), want) {
		t.Errorf("the terms are %q, want %q", terms(m), want)
	}
	mentions(t, m.String(), "Filled: 2 in code with (missing)")
	// No training row lacked x or g, so they take the median and the commonest level.
	loaded := must(regress.Read(strings.NewReader(saved(t, m))))(t)
	near(t, "predictions", 1e-12, predict(t, loaded, "x,code,g\n,1,a\n2,,\n"), predict(t, m, "x,code,g\n4.5,1,a\n2,,b\n")...)
	unseen := must(m.Predict(t.Context(), text("x,code,g\n2,7,c\n"), regress.PredictOptions{SkipUnseen: true}))(t)
	near(t, "an unseen level that counts as missing", 1e-12, unseen.Values, predict(t, m, "x,code,g\n2,,b\n")...)
}

func TestOnlyAutomaticFitsFillUnasked(t *testing.T) {
	g := newGappy(60)
	selected := func(spec regress.Spec, candidates regress.Candidates) *regress.Model {
		m, _, err := regress.Select(t.Context(), g.source(), spec, candidates)
		return must(m, err)(t)
	}
	plain := regress.Spec{Formula: "y ~ x + z"}
	for name, c := range map[string]struct {
		model *regress.Model
		fills bool
	}{
		"fit":               {fitSpec(t, g.source(), plain), false},
		"an automatic net":  {fitSpec(t, g.source(), regress.Spec{Formula: plain.Formula, Hidden: regress.AutoHidden()}), true},
		"select":            {selected(plain, regress.Candidates{}), true},
		"select, with drop": {selected(regress.Spec{Formula: plain.Formula, Missing: regress.DropMissing}, regress.Candidates{}), false},
		"given candidates":  {selected(regress.Spec{}, regress.Candidates{Formulas: []string{"y ~ x", "y ~ x + z"}}), false},
	} {
		if dropped := c.model.Summary().RowsDropped; (dropped == 0) != c.fills {
			t.Errorf("%s dropped %d rows", name, dropped)
		}
	}
}

func TestASummaryOfPiecesKeepsItsGaps(t *testing.T) {
	g := newGappy(200)
	spec := regress.Spec{Formula: "y ~ x * z", Missing: regress.FillMissing, Ridge: regress.Lambda(5)}
	shard := must(must(regress.NewPlan(t.Context(), g.source(), spec))(t).Shard(t.Context(), g.source(), regress.ShardOptions{}))(t)
	var file strings.Builder
	if err := shard.Write(&file); err != nil {
		t.Fatal(err)
	}
	merged := must(must(regress.ReadShard(strings.NewReader(file.String())))(t).Solve(t.Context(), 0))(t)
	near(t, "estimates", 1e-10, merged.Coefficients(), fitSpec(t, g.source(), spec).Coefficients()...)
}
