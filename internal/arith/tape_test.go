package arith

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/export/expr"
)

// smoothNode returns a smooth function of four inputs, which is positive where they are.
func smoothNode(rng *rand.Rand, depth int) *expr.Node {
	if depth == 0 {
		return []*expr.Node{Input(0), Input(1), Input(2), Input(3), expr.Of(1.5)}[rng.IntN(5)]
	}
	a, b := smoothNode(rng, depth-1), smoothNode(rng, rng.IntN(depth))
	one := expr.Of(1)
	return []*expr.Node{
		Apply(expr.Add, a, b), times(a, b), over(a, b), Apply(expr.Pow, a, Apply(expr.Atan, b)),
		Apply(expr.Pow, a, expr.Of(float64(rng.IntN(7)-3))), Apply(expr.Exp, Apply(expr.Negate, Apply(expr.Tanh, a))),
		Apply("log1p", a), Apply(expr.Log, Apply(expr.Add, one, a)), Apply(expr.Sqrt, a), Apply(expr.Max, a, b),
		Apply(Subtract, expr.Of(2), Apply(expr.Sin, a)), Apply(Subtract, Apply(expr.Exp, Apply(expr.Atan, a)), one),
		Apply(expr.If, Apply(expr.Less, Input(2), Input(1)), a, b),
	}[rng.IntN(13)]
}

// The references are a block's plain evaluation, and derivatives that are taken forward, one input at a time.
func TestATapeGivesValuesAndGradients(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		n := smoothNode(rng, 1+trial%4)
		machine := CompileWithGradient(2, n).NewMachine()
		for _, rows := range []int{19, 19, 3} { // new rows and parameters, in old memory and in new
			block := Block{Rows: rows, Inputs: make([][]float64, 4)}
			for i := range block.Inputs {
				block.Inputs[i] = slices.Repeat([]float64{0.5 + rng.Float64()}, rows)
				for r := 0; r < rows && i >= 2; r++ {
					block.Inputs[i][r] = 0.5 + rng.Float64()
				}
			}
			machine.SetRows(rows, block.Inputs[2:])
			machine.SetParameters([]float64{block.Inputs[0][0], block.Inputs[1][0]})
			for k, want := range []*expr.Node{n, Derivative(n, 0), Derivative(n, 1)} {
				if want == nil {
					want = expr.Of(0)
				}
				for r, value := range block.Evaluate(want) {
					if got := machine.Output(k)[r]; !(math.Abs(got-value) <= 1e-11*(1+math.Abs(value))) {
						t.Fatalf("trial %d, output %d, row %d: got %v, want %v", trial, k, r, got, value)
					}
				}
			}
		}
	}
}

// logistic is 1/(1 + (h/x)ᵏ), of the inputs h, k and x.
var logistic = over(expr.Of(1), Apply(expr.Add, expr.Of(1), Apply(expr.Pow, over(Input(0), Input(2)), Input(1))))

func TestGradientsTakeTheirLimitsAtZero(t *testing.T) {
	machine := CompileWithGradient(2, logistic).NewMachine()
	machine.SetRows(1, [][]float64{{0}})
	for k, want := range map[float64]float64{1.5: 0, -1.5: 1, 0.5: 0} {
		machine.SetParameters([]float64{3, k})
		if got := []float64{machine.Output(0)[0], machine.Output(1)[0], machine.Output(2)[0]}; !slices.Equal(got, []float64{want, 0, 0}) {
			t.Errorf("with k = %v: %v", k, got)
		}
	}
}

func TestALimitAtZeroIsSpeltOut(t *testing.T) {
	n := WithLimitsAtZero(WithParameters(logistic, []float64{3, -2}))
	if n.Op != expr.If || !isConstant(n.Args[1], 1) || at(n, 0, 0, 3) != 0.5 {
		t.Errorf("got %+v", n)
	}
	if pole := over(expr.Of(1), x); WithLimitsAtZero(pole) != pole {
		t.Error("a pole was given a limit")
	}
}

// A short block is one call of a kernel, unless a step is not for that or fails in it.
func TestShortBlocksGiveWhatLongOnesDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	awkward := []float64{0, 0, -1.5, 1e-310, 1e300, math.NaN()}
	for trial := range 600 {
		n := smoothNode(rng, 1+trial%3)
		if trial%5 == 0 {
			n = logistic
		}
		tape := CompileWithGradient(2, n)
		short, long := tape.NewMachine(), tape.NewMachine()
		for _, rows := range []int{16, 16, 64} {
			columns := [][]float64{make([]float64, 72), make([]float64, 72)}
			for r := range 72 {
				columns[0][r], columns[1][r] = 0.5+rng.Float64(), 0.5+rng.Float64()
			}
			if k := rng.IntN(2 * len(awkward)); k < len(awkward) {
				columns[0][3] = awkward[k]
			}
			short.SetRows(rows, columns)
			long.SetRows(72, columns)
			for range 2 {
				parameters := []float64{0.5 + rng.Float64(), float64(rng.IntN(7)-2) / 2}
				short.SetParameters(parameters)
				long.SetParameters(parameters)
				for k := range 3 {
					same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
					if got, want := short.Output(k), long.Output(k)[:rows]; !slices.EqualFunc(got, want, same) {
						t.Fatalf("trial %d, output %d: got %v, want %v", trial, k, got, want)
					}
				}
			}
		}
	}
}
