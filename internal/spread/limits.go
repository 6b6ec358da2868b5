package spread

import (
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/regress/regress/internal/design"
)

// Limits gives a Spread's intervals of one level. It is safe for concurrent use.
type Limits struct {
	spread      *Spread
	level       float64
	centres     []float64   // by band
	lows, highs []float64   // the quantiles at the level, by band
	means       []float64   // by band
	normals     []float64   // how far a normal interval of the same variance reaches, by band
	byLevel     [][]float64 // by factor; nil for one of a number
}

// Limits prepares for a level, and for rows whose categories are numbered as in a layout.
func (s *Spread) Limits(level float64, layout *design.Layout) *Limits {
	l := &Limits{spread: s, level: level, centres: s.centres(), byLevel: make([][]float64, len(s.Factors))}
	critical := mathext.NormalQuantile((1 + level) / 2)
	for _, band := range s.Bands {
		low, high := band.limits(level)
		l.lows, l.highs = append(l.lows, low), append(l.highs, high)
		mean, sd := band.moments()
		l.means, l.normals = append(l.means, mean), append(l.normals, sd*critical)
	}
	for k, f := range s.Factors {
		if f.Levels == nil {
			continue
		}
		known := layout.InputLevels(f.Axis)
		l.byLevel[k] = slices.Repeat([]float64{1}, len(known.Levels))
		for j, name := range f.Levels {
			if id, found := known.Find(name); found {
				l.byLevel[k][id] = f.Y[j]
			}
		}
	}
	return l
}

// Row is a row to predict.
type Row struct {
	// Values holds its predictors, at the Index. Source gives each one's position among them.
	Values *design.Values
	Source []int
	Index  int

	Fitted, Weight float64
	// Noise is as in Residuals, and Textbook is how far the textbook interval reaches.
	Noise, Textbook float64
	// FitError is the standard error of the fitted value, in the unit of the Noise. FitReach is how far its confidence interval reaches.
	FitError, FitReach float64
	// Replicates is how many such rows the response is the mean of, and Worth how many usual readings each stands for. Under 1 means 1.
	Replicates, Worth float64
}

// Of returns the least and the greatest residual of a row's interval. They lie on either side of 0.
func (l *Limits) Of(row *Row) (low, high float64) {
	s := l.spread
	scale, outside := l.scale(row)
	var bias float64
	if s.Bias != nil {
		bias = s.Bias.At(row.Fitted)
	}
	low, high = l.quantiles(row.Fitted, -bias/scale)
	low, high = l.residuals(row, low, high, scale, bias)
	if s.NonNegative {
		low = max(low, min(-row.Fitted, 0))
	}

	// Beyond the rows that were seen, nothing says that the noise stays small.
	const fullyOutside = 0.5 // of their range
	share := min(outside/fullyOutside, 1)
	if share > 0 {
		low = min(low, between(low, -row.Textbook, share))
		high = max(high, between(high, row.Textbook, share))
	}
	return low, high
}

// scale returns that of a row's residual, and how far the row lies outside those that were seen, as a share of their range.
func (l *Limits) scale(row *Row) (scale, outside float64) {
	s := l.spread
	scale, outside = s.Scale*row.Noise, beyond(row.Fitted, s.Low, s.High)
	for k := range s.Factors {
		switch f := &s.Factors[k]; {
		case f.Axis == Prediction:
			scale *= f.At(row.Fitted)
		case f.Axis == Weight:
			scale *= f.At(row.Weight)
		case f.Levels != nil:
			scale *= l.byLevel[k][row.Values.Levels[row.Source[f.Axis]][row.Index]]
		default:
			x := row.Values.Numbers[row.Source[f.Axis]][row.Index]
			scale *= f.At(x)
			outside = max(outside, beyond(x, f.Low, f.High))
		}
	}
	return scale, outside
}

// beyond returns how far x lies outside a range, as a share of it.
func beyond(x, low, high float64) float64 {
	if distance := max(low-x, x-high); distance > 0 && high > low {
		return distance / (high - low)
	}
	return 0
}

// quantiles returns the scaled limits at a prediction. If they would miss a value that they must hold,
// they start at that value instead, and still cover the level.
func (l *Limits) quantiles(fitted, held float64) (low, high float64) {
	below, above, share := locate(l.centres, fitted)
	low, high = between(l.lows[below], l.lows[above], share), between(l.highs[below], l.highs[above], share)
	if !(held < low || held > high) {
		return low, high
	}
	var grid [gridSize]float64
	for k := range grid {
		grid[k] = between(l.spread.Bands[below].Quantiles[k], l.spread.Bands[above].Quantiles[k], share)
	}
	before := shareBelow(grid[:], held)
	if held < low {
		return held, quantile(grid[:], logOdds(before+l.level))
	}
	return quantile(grid[:], logOdds(before-l.level)), held
}
