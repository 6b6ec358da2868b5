package reml

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// example is rows with two free columns, some under two penalties that overlap, and then the indicators of some levels.
type example struct {
	x         *mat.Dense
	y         *mat.VecDense
	penalties []Penalty
}

const exampleRows, exampleLevels = 60, 7

func newExample(penalised int) example {
	rng := rand.New(rand.NewPCG(1, 1))
	columns := 2 + penalised
	e := example{x: mat.NewDense(exampleRows, columns+exampleLevels, nil), y: mat.NewVecDense(exampleRows, nil)}
	for r := range exampleRows {
		for j := range columns {
			e.x.Set(r, j, rng.NormFloat64())
		}
		e.x.Set(r, columns+r%exampleLevels, 1)
		e.y.SetVec(r, e.x.At(r, 0)+e.x.At(r, 2)+e.x.At(r, 3)/2+math.Sin(float64(r%exampleLevels))+rng.NormFloat64())
	}
	e.penalties = []Penalty{{From: 2}, {From: 3}}
	for j := range penalised {
		e.penalties[0].Weights = append(e.penalties[0].Weights, float64(1+j))
		e.penalties[1].Weights = append(e.penalties[1].Weights, float64(j*j))
	}
	e.penalties[1].Weights = e.penalties[1].Weights[:penalised-1]
	return e
}

func (e example) problem(variance float64) *Problem {
	_, all := e.x.Dims()
	columns := all - exampleLevels
	product := func(i, j int) float64 { return mat.Dot(e.x.ColView(i), e.x.ColView(j)) }
	p := &Problem{Gram: NewMatrix(columns), Squares: mat.Dot(e.y, e.y), Rows: exampleRows, Variance: variance, Penalties: e.penalties}
	for i := range columns {
		p.Cross = append(p.Cross, mat.Dot(e.x.ColView(i), e.y))
		for j := range columns {
			p.Gram[i][j] = product(i, j)
		}
	}
	for i := columns; i < all; i++ {
		level := Level{Weight: product(i, i), Cross: mat.Dot(e.x.ColView(i), e.y)}
		for j := range columns {
			level.Columns, level.Products = append(level.Columns, j), append(level.Products, product(i, j))
		}
		p.Levels = append(p.Levels, level)
	}
	return p
}

// criterion is the textbook's, in the covariance V = I + ZP⁻¹Zᵀ of the rows: log|V| + log|XᵀV⁻¹X| + the misfit.
func (e example) criterion(logWeights []float64, variance float64) float64 {
	_, all := e.x.Dims()
	precisions := make([]float64, all)
	for j, penalty := range append(slices.Clip(e.penalties), Penalty{all - exampleLevels, slices.Repeat([]float64{1}, exampleLevels)}) {
		floats.AddScaled(penalty.of(precisions), math.Exp(logWeights[j]), penalty.Weights)
	}
	v := mat.DenseCopyOf(mat.NewDiagDense(exampleRows, slices.Repeat([]float64{1}, exampleRows)))
	for j := 2; j < all; j++ {
		v.RankOne(v, 1/precisions[j], e.x.ColView(j), e.x.ColView(j))
	}
	free := e.x.Slice(0, exampleRows, 0, 2)
	var inverse, information, cross mat.Dense
	var estimates, residuals mat.VecDense
	_ = inverse.Inverse(v)
	information.Product(free.T(), &inverse, free)
	cross.Product(free.T(), &inverse, e.y)
	_ = estimates.SolveVec(&information, cross.ColView(0))
	residuals.MulVec(free, &estimates)
	residuals.SubVec(e.y, &residuals)
	misfit, determinants := mat.Inner(&residuals, &inverse, &residuals), math.Log(mat.Det(v)*mat.Det(&information))
	if variance > 0 {
		return determinants + misfit/variance
	}
	return determinants + (exampleRows-2)*math.Log(misfit)
}

func TestTheCriterionAndItsDerivativesAreTheTextbooks(t *testing.T) {
	const h = 1e-5
	at := []float64{0.3, -1, 0.8}
	for _, penalised := range []int{4, 20} { // a level's products are added one by one, or by whole rows
		for _, variance := range []float64{0, 1.7} {
			e := newExample(penalised)
			p := e.problem(variance)
			s := p.Solve(at)
			if want := e.criterion(at, variance); math.Abs(s.Criterion-want) > 1e-9 {
				t.Errorf("the criterion is %v, and should be %v", s.Criterion, want)
			}
			gradient, hessian := s.Posterior().derivatives()
			for j := range at {
				up, down := slices.Clone(at), slices.Clone(at)
				up[j] += h
				down[j] -= h
				slope := (e.criterion(up, variance) - e.criterion(down, variance)) / (2 * h)
				bends, _ := p.Solve(up).Posterior().derivatives()
				below, _ := p.Solve(down).Posterior().derivatives()
				floats.Sub(bends, below)
				floats.Scale(1/(2*h), bends)
				if math.Abs(gradient[j]-slope) > 1e-6 || !floats.EqualApprox(hessian[j], bends, 1e-6) {
					t.Errorf("by weight %d the derivatives are %v and %v, and should be %v and %v", j, gradient[j], hessian[j], slope, bends)
				}
			}
		}
	}
}

func TestNoNearbyWeightsDoBetterThanTheChosen(t *testing.T) {
	e := newExample(6)
	s, err := e.problem(0).Choose(t.Context(), Search{Tolerance: Exact})
	if err != nil {
		t.Fatal(err)
	}
	for j := range s.LogWeights {
		for _, move := range []float64{-1, -0.01, 0.01, 1} {
			other := slices.Clone(s.LogWeights)
			other[j] += move
			if own := e.criterion(other, 0); own < s.Criterion-1e-7 {
				t.Errorf("the criterion is %v at %v, but %v at %v", s.Criterion, s.LogWeights, own, other)
			}
		}
	}
}

func TestIndependentSkipsARepeatedColumn(t *testing.T) {
	gram := Matrix{{1, 2, 0}, {2, 4, 0}, {0, 0, 3}}
	if got := Independent(gram, []float64{1e-9, 1e-9, 1e-9}); !slices.Equal(got, []bool{true, false, true}) {
		t.Errorf("it kept %v", got)
	}
}
