package acceptance

import (
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// numbered returns n rows in which the column g has so many levels.
func numbered(n, levels int) table.Source {
	x := make([]float64, n)
	g := make([]float64, n)
	y := make([]float64, n)
	for i := range n {
		x[i] = float64(i % 7)
		g[i] = float64(i % levels)
		y[i] = float64(i % 11)
	}
	return table.Columns(table.Numbers("x", x), table.Numbers("g", g), table.Numbers("y", y))
}

func TestALimitOnLevelsNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		levels int
		spec   regress.Spec
		says   []string
	}{
		{100_000, regress.Spec{Formula: "y ~ x + C(g)"}, []string{`levels of "g"`, "100,000 columns"}},
		{6000, regress.Spec{Formula: "y ~ x + C(g)", StdErrors: "cluster:g"}, []string{"6,001 columns", "5,000 for Spec.StdErrors cluster"}},
		{6000, regress.Spec{Formula: "y ~ x + C(g)", Lasso: regress.Lambda(1)}, []string{"5,000 for Spec.Lasso"}},
		{6000, regress.Spec{Formula: "y ~ C(g) + C(I(-g))"}, []string{"levels of", "outside its largest category"}},
	} {
		_, err := regress.Fit(t.Context(), numbered(2*c.levels, c.levels), c.spec)
		fails(t, err, c.says...)
	}
	if m := fitSpec(t, numbered(200_000, 99_999), regress.Spec{Formula: "y ~ x + C(g)"}); m.Summary().Rank != 100_000 {
		t.Errorf("at the limit, the rank is %d", m.Summary().Rank)
	}
	if m := fitSpec(t, numbered(30_000, 6000), regress.Spec{Formula: "y ~ x * C(g)"}); m.Summary().Rank != 12_000 {
		t.Errorf("with a slope for each level, the rank is %d", m.Summary().Rank)
	}
}

func TestTheLimitOnClustersHoldsOnAnyThreads(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes two million clusters")
	}
	const clusters = 2_000_100
	_, err := regress.Fit(t.Context(), numbered(clusters, clusters), regress.Spec{Formula: "y ~ x", StdErrors: "cluster:g", Threads: 2})
	fails(t, err, `"g"`, "limit of 2,000,000")
}
