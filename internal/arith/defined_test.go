package arith

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
)

// randomNode returns a node of three inputs, with conditions and branches at any depth.
func randomNode(random *rand.Rand, depth int) *expr.Node {
	if depth == 0 {
		return Input(random.IntN(3))
	}
	a, b := randomNode(random, depth-1), randomNode(random, random.IntN(depth))
	return []*expr.Node{
		And(a, b), Or(a, b), Not(a), Missing(random.IntN(3)), Among(a, []float64{-1, 2}),
		Apply(expr.Less, a, b), Apply(expr.Add, a, b), Apply(expr.Max, a, b),
		Apply(expr.If, a, b, randomNode(random, 0)), Apply(expr.If, a, expr.Of(math.NaN()), b),
		Cut(a, []float64{-1, 0, 1}, random.IntN(2) == 0, random.IntN(2) == 0),
	}[random.IntN(11)]
}

func TestDefinedAndNeededAgreeWithEvaluation(t *testing.T) {
	values := []float64{math.NaN(), -1, 0, 1, 2}
	block := Block{Inputs: make([][]float64, 3), Rows: 125}
	for r := range block.Rows { // every combination
		for i, position := range []int{r % 5, r / 5 % 5, r / 25} {
			block.Inputs[i] = append(block.Inputs[i], values[position])
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n := randomNode(random, 1+random.IntN(4))
		block.Reset()
		results, defined := block.Evaluate(n), block.Evaluate(Defined(n, func(int) bool { return true }))
		for r, result := range results {
			row := []float64{block.Inputs[0][r], block.Inputs[1][r], block.Inputs[2][r]}
			lacksNeeded := slices.ContainsFunc(Needed(n), func(i int) bool { return math.IsNaN(row[i]) })
			if defined[r] != truth(!math.IsNaN(result)) || lacksNeeded && !math.IsNaN(result) {
				t.Fatalf("a %s is %v at %v, but Defined is %v and Needed is %v", n.Op, result, row, defined[r], Needed(n))
			}
		}
	}
}

// The tables are R's, for c(FALSE, TRUE, NA) with each of the same.
func TestLogicHasThreeValues(t *testing.T) {
	na := math.NaN()
	block := Block{Rows: 9, Inputs: [][]float64{{0, 1, na, 0, 1, na, 0, 1, na}, {0, 0, 0, 1, 1, 1, na, na, na}}}
	for name, c := range map[string]struct {
		n    *expr.Node
		want []float64
	}{
		"and": {And(Input(0), Input(1)), []float64{0, 0, 0, 0, 1, na, 0, na, na}},
		"or":  {Or(Input(0), Input(1)), []float64{0, 1, na, 1, 1, 1, na, 1, na}},
		"not": {Not(Or(Input(0), Input(1))), []float64{1, 0, na, 0, 0, 0, na, 0, na}},
	} {
		if got := block.Evaluate(c.n); !floats.Same(got, c.want) {
			t.Errorf("%s is %v, want %v", name, got, c.want)
		}
	}
}
