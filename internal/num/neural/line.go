package neural

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/leastsq"
)

// mostLineInputs is where the line would come to cost more than the net.
const mostLineInputs = 1024

// line is an intercept, and then a slope for each input. A nil line is 0.
type line []float64

func (l line) at(x []float64) float64 {
	if l == nil {
		return 0
	}
	return l[0] + kernel.Dot(l[1:], x[:len(l)-1])
}

// lineSums are the cross-products of 1, x and y. They are taken about the
// first row, since columns that are not standardised may lie far from 0.
type lineSums struct {
	shape
	// about is the line at which a family's rows are taken, with their working weights and responses. The loss is theirs there.
	about line
	loss  float64

	gram        *leastsq.Gram
	size        int
	origin, row []float64
	all         []float64
}

// sumForLine returns the sums whose solution is the best line. Under a deviance, they are those of Fisher's last step,
// or nil if the steps do not settle, as when the rows are separated.
func (s shape) sumForLine(ctx context.Context, rows *batches.Store[float32]) (*lineSums, error) {
	const mostSteps, enough = 30, 1e-3
	if s.deviance == nil {
		return s.sumAbout(ctx, rows, nil)
	}
	search := family.NewSearch(s.deviance.Family.Link, make([]float64, s.inputs+1))
	for range mostSteps {
		sums, err := s.sumAbout(ctx, rows, search.At)
		if err != nil {
			return nil, err
		}
		if !search.Descends(sums.loss) {
			continue
		}
		step := sums.lineWithout(batches.Block[float32]{})
		kernel.AddScaled(step, search.At, -1)
		if search.Advance(step) || search.Size < enough {
			return sums, nil
		}
	}
	return nil, nil
}

func (s shape) sumAbout(ctx context.Context, rows *batches.Store[float32], about line) (*lineSums, error) {
	size := s.inputs + 2
	sums := &lineSums{shape: s, about: about, gram: leastsq.NewGram(size), size: size, all: make([]float64, size*size)}
	err := rows.NewReader(0).Epoch(ctx, false, passRows, func(b batches.Block[float32]) error {
		sums.add(b)
		return nil
	})
	sums.gram.Take(sums.all)
	return sums, err
}

func (s *lineSums) add(rows batches.Block[float32]) {
	scorer := scorer[float32]{Deviance: s.deviance}
	if s.deviance != nil && rows.Len() > 0 {
		s.loss += scorer.score(rows, s.outputsOn(rows, s.about.at))
	}
	for i := range rows.Len() {
		x, response, own := rows.Row(i)
		s.row = append(s.row[:0], 1)
		s.row = batches.AppendAs(s.row, x[:s.inputs])
		y, weight := float64(response), float64(own)
		if s.deviance != nil {
			y, weight = s.about.at(s.row[1:])+scorer.Residuals[i]/scorer.Scale, scorer.bend(i)
		}
		s.row = append(s.row, y)
		if s.origin == nil {
			s.origin = slices.Clone(s.row[1:])
		}
		kernel.AddScaled(s.row[1:], s.origin, -1)
		s.gram.Add(s.row, math.Sqrt(weight))
	}
}

// lineWithout returns the least-squares line of all the rows but some.
func (s *lineSums) lineWithout(held batches.Block[float32]) line {
	products := make([]float64, len(s.all))
	n := s.size - 1
	s.add(held)
	s.gram.Take(products)
	kernel.Blend(products, s.all, -1, 1) // all the rows, less those held out
	var a []float64
	for i := range n {
		a = append(a, products[i*s.size:][:n]...)
		a[i*n+i] += 1e-10*s.all[i*s.size+i] + 1e-100 // for columns that are dependent or constant on these rows
	}
	w := slices.Clone(products[n*s.size:][:n])
	if !descent.Solve(a, w) {
		clear(w)
		w[0] = products[n*s.size] / products[0]
	}
	w[0] += s.origin[n-1] - kernel.Dot(w[1:], s.origin[:n-1])
	return w
}

// fitLine returns the least-squares line and its RMSE, which is never 0.
func (s shape) fitLine(ctx context.Context, rows *batches.Store[float32]) (_ line, rmse float64, err error) {
	sums, err := s.sumForLine(ctx, rows)
	if err != nil {
		return nil, 0, err
	}
	best := sums.lineWithout(batches.Block[float32]{})
	sse := 0.0
	err = rows.NewReader(0).Epoch(ctx, false, passRows, func(b batches.Block[float32]) error {
		sse += sumOfSquares(s.residuals(b, s.outputsOn(b, best.at)))
		return nil
	})
	return best, max(math.Sqrt(sse/sums.all[0]), 1e-12), err
}

// lineResiduals returns the held-out residuals of a line on the trials' folds. A family's line is one step from that of
// all the rows, and there are no residuals if there is none.
func (s shape) lineResiduals(ctx context.Context, rows *batches.Store[float32], trials []trial) (all []float64, err error) {
	sums, err := s.sumForLine(ctx, rows)
	if err != nil || sums == nil {
		return nil, err
	}
	for _, trial := range trials {
		best := sums.lineWithout(trial.held)
		all = append(all, s.residuals(trial.held, s.outputsOn(trial.held, best.at))...)
	}
	return all, nil
}
