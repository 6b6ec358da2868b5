package linear

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows/fold"
)

// sum returns the moments of a model's rows.
func sum(t testing.TB, m numtest.Model, purpose design.Purpose) (moments *Moments) {
	t.Helper()
	var adder Adder
	m.EachBlock(t, purpose, func(rows *design.Rows, levels []*design.Dictionary) {
		if moments == nil {
			moments = NewMoments(m.Layout.Design, levels)
		}
		adder.Add(moments, rows)
	})
	return moments
}

// sumApart is sum as another machine would do it, which numbers the levels as it meets them.
func sumApart(t testing.TB, m numtest.Model) *Moments {
	t.Helper()
	m.Rules.Known = nil
	return sum(t, m, design.FittingExtended)
}

func system(t testing.TB, m numtest.Model) *System {
	t.Helper()
	return sum(t, m, design.FittingExtended).System(m.Layout)
}

// stableRows returns the rows of the stable columns, each followed by its framed response.
func stableRows(t *testing.T, m numtest.Model) (all numtest.Matrix) {
	t.Helper()
	m.EachBlock(t, design.Fitting, func(rows *design.Rows, _ []*design.Dictionary) {
		panel := kernel.NewPanel(rows.N, m.Layout.Width())
		m.Layout.Spread(panel, rows)
		for r, y := range rows.Response(m.Layout.Design)[:rows.N] {
			var row []float64
			for j := range m.Layout.Width() {
				row = append(row, panel.Column(j, rows.N)[r])
			}
			all = append(all, numtest.VectorOf(append(row, y)))
		}
	})
	return all
}

// assertSums compares a system with the dense product of the model's rows.
func assertSums(t *testing.T, s *System, m numtest.Model, tolerance float64) {
	t.Helper()
	var weights numtest.Vector
	var total, logs float64
	for r := range m.Table.Rows {
		framed := math.Ldexp(m.Weight(r), m.Layout.WeightExponent)
		weights = append(weights, numtest.Of(framed))
		total += framed
		logs += math.Log(m.Weight(r))
	}
	if s.Rows != int64(m.Table.Rows) {
		t.Errorf("got %d rows, want %d", s.Rows, m.Table.Rows)
	}
	numtest.Near(t, "the weight", s.Weight.Hi, total, 1e-13)
	numtest.Near(t, "the logs of the weights", s.LogWeights, logs, 1e-13)
	want := stableRows(t, m).Gram(weights)
	for i := range want {
		for j := range want {
			got := s.Gram.at(i, j)
			miss := numtest.Of(got.Hi).Add(numtest.Of(got.Lo)).Sub(want[i][j]).Float()
			if norms := math.Sqrt(want[i][i].Mul(want[j][j]).Float()); !(math.Abs(miss) <= tolerance*norms) {
				t.Fatalf("the sum of columns %d and %d is off by %g of %g", i, j, miss, norms)
			}
		}
	}
}

// coarseModel has stable columns that float64 holds exactly, and weights that use every bit.
func coarseModel(t *testing.T, formula, weights string) numtest.Model {
	t.Helper()
	data := numtest.Random(1, 700)
	fine := data.Numbers["w"]
	data.Coarsen()
	data.Numbers["w"] = fine
	return numtest.NewModel(t, data, formula, weights)
}

func TestMomentsEqualTheDenseProduct(t *testing.T) {
	for _, formula := range []string{"y ~ poly(x, 3) + z", "y ~ 0 + x + z", "y ~ g*x + h:z", "y ~ g + h", "y ~ g*h", "y ~ z + id + g"} {
		for _, weights := range []string{"", "w"} {
			t.Run(formula+"/"+weights, func(t *testing.T) {
				m := coarseModel(t, formula, weights)
				extended := system(t, m)
				rough := sum(t, m, design.Fitting).System(m.Layout)
				assertSums(t, extended, m, 1e-28)
				assertSums(t, rough, m, 1e-14)
				if extended.Rough || !rough.Rough {
					t.Errorf("Rough is %v in double-double, and %v in float64", extended.Rough, rough.Rough)
				}
			})
		}
	}
}

func TestMergingMatchesLevelsByName(t *testing.T) {
	m := coarseModel(t, "y ~ g*z + h + id", "w")
	merged := sumApart(t, m.Where(func(r int) bool { return r < 5 })) // which lacks most levels
	merged.Merge(sumApart(t, m.Where(func(r int) bool { return r >= 5 })))
	l, err := merged.Layout()
	numtest.Must(t, err)
	if !slices.Equal(l.Names(), m.Layout.Names()) {
		t.Fatalf("got the columns %v", l.Names())
	}
	assertSums(t, merged.System(l), m, 1e-28)
}

func TestMergerMovesEachBlockOnce(t *testing.T) {
	m := coarseModel(t, "y ~ g*z + id", "")
	own := NewMoments(m.Layout.Design, m.Layout.Levels)
	total := NewMoments(m.Layout.Design, nil)
	merger := NewMerger(own, total)
	m.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) {
		new(Adder).Add(own, rows)
		merger.Move()
	})
	merger.Move() // of nothing
	assertSums(t, total.System(m.Layout), m, 1e-28)
}

const folds = 5

func folded(t *testing.T, m numtest.Model) *Folded {
	t.Helper()
	parts := make([]*Moments, folds+1) // the last has no rows
	for k := range folds {
		parts[k] = sumApart(t, m.Where(func(r int) bool { return r/3%folds == k }))
	}
	f, err := NewFolded(m.Layout.Design, parts)
	numtest.Must(t, err)
	return f
}

func TestFoldsGiveTheSumsOfTheirRows(t *testing.T) {
	m := coarseModel(t, "y ~ poly(x, 2) + g*z", "w")
	f := folded(t, m)
	// One fold, two that are added, four that are had by subtraction, and all.
	for _, set := range []fold.Set{
		{false, true, false, false, false, true}, {true, false, true, false, false, false}, {true, true, false, true, true, true}, nil,
	} {
		rows := m.Where(func(r int) bool { return set.Has(r / 3 % folds) })
		assertSums(t, f.System(set), rows, 1e-28)
		if got := f.Rows(set); got != int64(rows.Table.Rows) {
			t.Errorf("%v: got %d rows, want %d", set, got, rows.Table.Rows)
		}
	}
}

func TestNestedModelTakesItsSumsFromALargerOne(t *testing.T) {
	larger := coarseModel(t, "y ~ poly(x, 3) + h + z + g", "w")
	smaller := coarseModel(t, "y ~ poly(x, 2) + g", "w")
	nested, err := folded(t, larger).Nested(smaller.Layout.Design, smaller.Layout.Within(larger.Layout.Design))
	numtest.Must(t, err)
	assertSums(t, nested.System(nil), smaller, 1e-28)
}

func TestRecentreEqualsSummingInTheNewFrame(t *testing.T) {
	m := coarseModel(t, "y ~ x + z", "w")
	moments := sum(t, m, design.FittingExtended)
	from := m.Layout.Arguments[0].Frame
	to := design.Frame{Centre: 12.5, Exponent: from.Exponent - 3}
	moments.Recentre(1, from, to)
	m.Layout.Arguments[0].Frame = to
	assertSums(t, moments.System(m.Layout), m, 1e-28)
}

func TestSavedMomentsLoadWhole(t *testing.T) {
	m := coarseModel(t, "y ~ g*z + h", "w")
	saved := sumApart(t, m).Save(m.Layout.Levels)
	if other := sum(t, m, design.FittingExtended).Save(m.Layout.Levels); !reflect.DeepEqual(saved, other) {
		t.Error("the numbering of the levels changes what is saved")
	}
	text, err := json.Marshal(saved)
	numtest.Must(t, err)
	read := func() (s Saved) {
		numtest.Must(t, json.Unmarshal(text, &s))
		return s
	}
	whole := read()
	loaded, err := whole.Load(m.Layout.Design, m.Layout.Levels)
	numtest.Must(t, err)
	assertSums(t, loaded.System(m.Layout), m, 1e-28)

	for name, damage := range map[string]func(*Saved){
		"negative rows":    func(s *Saved) { s.Rows = -1 },
		"short triangle":   func(s *Saved) { s.Dense = s.Dense[sumBytes:] },
		"missing crossing": func(s *Saved) { s.Crossings = s.Crossings[1:] },
		"short sums":       func(s *Saved) { s.Crossings[0].Sums = s.Crossings[0].Sums[1:] },
		"unknown level":    func(s *Saved) { s.Crossings[0].Cells[0] = 200 },
		"empty rough part": func(s *Saved) { s.RoughPart = &Saved{} },
	} {
		damaged := read()
		damage(&damaged)
		if _, err := damaged.Load(m.Layout.Design, m.Layout.Levels); !errors.Is(err, errMisfit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
