package forecast

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/structural"
	"github.com/regress/regress/summary"
)

type model struct {
	layout *design.Layout
	date   dateColumn
	parameters
}

// parameters is a model as a file holds it. Its values are framed, and its times are the clock's.
type parameters struct {
	Time clock `json:"clock"`
	// Stable holds the coefficients of the formula's columns. Those of the intercept and the date are 0.
	Stable []float64         `json:"stable_coefficients"`
	Waves  []structural.Wave `json:"waves"`
	State  structural.State  `json:"state"`
	Past   past              `json:"past"`
	// Nonnegative says that no prediction and no limit is under 0.
	Nonnegative bool   `json:"nonnegative"`
	Errors      spread `json:"errors"`
}

// seasonal returns the sum of the waves at a time.
func (m *model) seasonal(time float64) (sum float64) {
	var phases [2 * structural.MaxWaves]float64
	structural.Phases(phases[:], m.Waves, time)
	for j, coefficient := range m.State.Waves {
		sum += coefficient * phases[j]
	}
	return sum
}

// series returns the part of the response that follows from the time.
func (m *model) series(time float64) float64 {
	if time >= present {
		return m.State.Trend(time) + m.seasonal(time)
	}
	return m.Past.at(time, m.seasonal(time))
}

func (m *model) Predict(dst []float64, block *design.Rows) {
	m.layout.Combine(dst, block, m.Stable)
	floor := math.Inf(-1)
	if m.Nonnegative {
		floor = -m.layout.TargetFrame().Shift()
	}
	latest, value := math.NaN(), 0.0 // neighbouring rows often share a date
	for r := range dst {
		if date := m.date.at(block, r); date != latest {
			latest, value = date, m.series(m.Time.steps(date))
		}
		dst[r] = max(dst[r]+value, floor)
	}
}

func (m *model) Clock() (last, step float64) { return m.Time.Last, m.Time.Step() }

// Describe has nothing to add, since the summary is saved whole.
func (m *model) Describe(*summary.Fit) {}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(m.parameters)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	date, dated := dateOf(l)
	m := &model{layout: l, date: date}
	if err := json.Unmarshal(text, &m.parameters); err != nil {
		return nil, err
	}
	if !dated || len(m.Stable) != l.Width() || !m.validState() || !m.Past.valid() || !m.Errors.valid() {
		return nil, errors.New("the forecast does not fit the formula")
	}
	return m, m.Time.Check()
}

func (p *parameters) validState() bool {
	valid := len(p.Waves) <= structural.MaxWaves && len(p.State.Waves) == 2*len(p.Waves)
	for _, wave := range p.Waves {
		valid = valid && wave.Order >= 1 && wave.Order <= structural.MaxWaves
	}
	return valid && p.State.SlopeLife > 0 && p.State.TransientLife > 0
}
