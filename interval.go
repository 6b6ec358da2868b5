package regress

import (
	"cmp"
	"math"

	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
)

// IntervalPredictor is a [Predictor] that gives an interval too. It allocates nothing, and is safe for concurrent use.
type IntervalPredictor struct{ row *model.Row }

// Prediction is a predicted value, and the limits of its interval.
type Prediction struct{ Value, Low, High float64 }

// IntervalPredictor is [Model.Predictor] for an interval of some coverage, where 0 means 0.95.
func (m *Model) IntervalPredictor(interval Interval, level float64, names ...string) (_ *IntervalPredictor, err error) {
	defer publish(&err)
	if err := m.present(); err != nil {
		return nil, err
	}
	limits, err := m.interval(cmp.Or(interval, PredictionInterval), level)
	if err != nil {
		return nil, err
	}
	row, err := m.row(names, model.Job{Interval: limits})
	if err != nil {
		return nil, err
	}
	return &IntervalPredictor{row}, nil
}

// Predict is [Predictor.Predict] with the interval. After a weighted fit, that is for a row of a typical weight.
func (p *IntervalPredictor) Predict(numbers []float64, levels ...string) (Prediction, error) {
	return p.PredictWeighted(0, numbers, levels...)
}

// PredictWeighted is Predict for a row that has a weight, as the training rows had. After [Spec.Sigma], that is 1/σ².
func (p *IntervalPredictor) PredictWeighted(weight float64, numbers []float64, levels ...string) (Prediction, error) {
	if p == nil || p.row == nil {
		return Prediction{math.NaN(), math.NaN(), math.NaN()}, zeroValue("IntervalPredictor", "Model.IntervalPredictor")
	}
	prediction, err := p.row.Evaluate(numbers, levels, weight)
	return Prediction(prediction), fields.ForGo(err)
}

// interval checks that the model can give an interval, of a level where 0 means the default.
func (m *Model) interval(kind Interval, level float64) (limits model.Interval, err error) {
	level = cmp.Or(level, defaultLevel)
	if err := checkLevel(level); err != nil {
		return limits, err
	}
	switch kind {
	case NoInterval:
	case ConfidenceInterval, PredictionInterval, ClassicInterval:
		limits = model.Interval{Level: level, NewRow: kind != ConfidenceInterval, Even: kind == ClassicInterval}
	default:
		return limits, fit.Refuse("--interval", "must be prediction, classic or confidence, but is %q", kind)
	}
	// Among groups, one that has too few rows for an interval must not cost the others theirs.
	for _, own := range m.fits() {
		if err = own.core.CheckInterval(limits); err == nil {
			return limits, nil
		}
	}
	return limits, fit.Refuse("--interval", "%v", err)
}
