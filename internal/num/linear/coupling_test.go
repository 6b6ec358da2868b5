package linear

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/numtest"
)

// checkColumns loads a saved covariance, which must then give the columns of its sandwich.
func checkColumns(t *testing.T, m numtest.Model, sandwich *Sandwich, saved SavedCovariance) *Covariance {
	t.Helper()
	loaded, err := saved.Load(m.Layout)
	numtest.Must(t, err)
	loaded.Couple(sum(t, m, design.FittingExtended), m.Layout)
	p := m.Layout.Width()
	for _, j := range []int{0, p / 2, p - 1} {
		got, want := loaded.Times(Only(j)), sandwich.column(j)
		for i := range p {
			if size := math.Sqrt(want.Hi[j] * loaded.matrix.at(i, i).Hi); !(math.Abs(got.At(i).Sub(want.At(i)).Hi) <= 1e-20*size) {
				t.Fatalf("the covariance of %d with %d is %v, but should be %v", i, j, got.At(i), want.At(i))
			}
		}
	}
	return loaded
}

// Five clusters are kept as their scores, and most of three hundred as a factorisation.
func TestClustersThatShareLevelsGiveEveryColumnOfTheSandwich(t *testing.T) {
	eachModel(t, func(t *testing.T, m numtest.Model) {
		rng, p := rand.New(rand.NewPCG(1, 2)), m.Layout.Width()
		for _, clusters := range []int{5, 300} {
			meat, scores := NewGram(p), dd.NewMatrix(clusters, p)
			for g := range clusters {
				score := scores.Row(g)
				for j := range p {
					score.Hi[j] = rng.NormFloat64()
				}
				for j := range p {
					kernel.AddScaledDD(meat.Row(j), score, dd.Product(score.Hi[j], 1.1))
				}
			}
			sandwich := Solve(system(t, m), 1).Sandwich(meat, 1)
			c := sandwich.Covariance(10, nil)
			c.ShareClusters(slices.Chunk(scores.Hi, p), 1.1)
			checkColumns(t, m, sandwich, c.Save())
			if len(c.shared) > 2*c.matrix.size() {
				t.Errorf("it keeps %d squares", len(c.shared))
			}
		}
	})
}

func TestASavedCovarianceGivesEveryColumnOfTheSandwich(t *testing.T) {
	blocks := 0
	eachModel(t, func(t *testing.T, m numtest.Model) {
		sandwich := hc0(t, m)
		saved := sandwich.Covariance(10, nil).Save()
		loaded := checkColumns(t, m, sandwich, saved)
		if loaded.matrix.size() == 0 {
			return
		}
		blocks++
		saved.Shared = nil
		if old, err := saved.Load(m.Layout); err != nil || !old.Partial() || loaded.Partial() {
			t.Errorf("a file that lacks the shared part is not told from one that has it: %v", err)
		}
		saved.Shared = saveSquares([]square{{vector: Only(m.Layout.Width())}})
		if _, err := saved.Load(m.Layout); !errors.Is(err, errMisfit) {
			t.Errorf("a level past the last: got %v", err)
		}
	})
	if blocks == 0 {
		t.Error("no model has a block")
	}
}
