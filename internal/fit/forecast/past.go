package forecast

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/structural"
)

// past is the series up to its last date: a trend, plus a multiple of the latest seasons.
// Both are straight between even knots. The filter's own path would take a number for every date.
type past struct {
	// Span is the steps from the first knot to the last, which is at the present.
	Span     float64   `json:"span"`
	Trend    []float64 `json:"trend"`
	Multiple []float64 `json:"multiple"`
}

func (p *past) segments() int { return len(p.Trend) - 1 }

// place returns the segment that a time lies in, and how far along. Before the first knot, nothing changes.
func (p *past) place(time float64) (segment int, along float64) {
	position := max((time-present)/p.Span+1, 0) * float64(p.segments())
	segment = min(int(position), p.segments()-1)
	return segment, position - float64(segment)
}

// at returns the value at a time, given the sum of the waves there.
func (p *past) at(time, seasonal float64) float64 {
	k, along := p.place(time)
	between := func(knots []float64) float64 { return knots[k] + along*(knots[k+1]-knots[k]) }
	return between(p.Trend) + between(p.Multiple)*seasonal
}

// lines returns the value at the time 0, and the slope, of the line before the first knot and of each one between two.
func (p *past) lines(knots []float64) (values, slopes []float64) {
	length := p.Span / float64(p.segments())
	values, slopes = []float64{knots[0]}, []float64{0}
	for k := range p.segments() {
		slope := (knots[k+1] - knots[k]) / length
		values = append(values, knots[k]+slope*(length*float64(p.segments()-k)-present))
		slopes = append(slopes, slope)
	}
	return values, slopes
}

// fitPast fits a series by least squares in at most so many segments, given the sum of the waves at each time.
func fitPast(s structural.Series, seasonal []float64, mostSegments int) past {
	const leastValues = 6
	span := max(present-s.Times[0], 1)
	segments := max(min(s.Len()/leastValues, mostSegments), 1)
	p := past{Span: span, Trend: make([]float64, segments+1), Multiple: make([]float64, segments+1)}

	// The unknowns are, knot by knot, the trend and the multiple less 1. A value touches four in a row.
	unknowns := 2 * (segments + 1)
	normal, right := mat.NewSymBandDense(unknowns, 3, nil), make([]float64, unknowns)
	add := func(first int, row [4]float64, value, weight float64) {
		for i, x := range row {
			right[first+i] += weight * x * value
			for j := i; j < len(row); j++ {
				normal.SetSymBand(first+i, first+j, normal.At(first+i, first+j)+weight*x*row[j])
			}
		}
	}
	var power float64 // of the waves, in a value of usual weight
	for i, time := range s.Times {
		k, along := p.place(time)
		add(2*k, [4]float64{1 - along, (1 - along) * seasonal[i], along, along * seasonal[i]}, s.Values[i]-seasonal[i], s.Weights[i])
		power += seasonal[i] * seasonal[i] / float64(s.Len())
	}
	// Faint penalties bridge any gap in the dates, and hold the multiple near 1 where little is known of it.
	for k := range segments {
		add(2*k, [4]float64{1, 0, -1, 0}, 0, 1e-6)
		add(2*k, [4]float64{0, 1, 0, 0}, 0, power/4+1e-30)
		add(2*k, [4]float64{0, 0, 0, 1}, 0, power/4+1e-30)
	}
	var factor mat.BandCholesky
	solution := mat.NewVecDense(unknowns, nil)
	if factor.Factorize(normal) {
		_ = factor.SolveVecTo(solution, mat.NewVecDense(unknowns, right)) // it fails only to warn of the scales, which differ
	}
	for k := range p.Trend {
		p.Trend[k], p.Multiple[k] = solution.AtVec(2*k), 1+solution.AtVec(2*k+1)
	}
	return p
}

func (p *past) valid() bool {
	return p.Span > 0 && !math.IsInf(p.Span, 0) && len(p.Trend) > 1 && len(p.Multiple) == len(p.Trend)
}
