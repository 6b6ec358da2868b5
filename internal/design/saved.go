package design

import (
	"errors"
	"reflect"
	"slices"
)

// Saved is a Layout as a file holds it: the recipe, and what was learned from the data.
type Saved struct {
	Recipe
	Frames         []SavedFrame  `json:"frames"`
	WeightExponent int           `json:"weight_exponent,omitempty"`
	Bases          []SavedBasis  `json:"bases,omitempty"`
	Levels         []SavedLevels `json:"levels,omitempty"`
	Fills          []Fill        `json:"fills,omitempty"`

	// Like, if set, spares building the design where it has the same recipe, as the groups of one model may.
	Like *Design `json:"-"`
}

// SavedFrame is the frame of an argument.
type SavedFrame struct {
	Of string `json:"of"`
	Frame
}

// SavedBasis is what a basis learned.
type SavedBasis struct {
	Of    string    `json:"of"`
	State []float64 `json:"state"`
}

// SavedLevels is the levels of a category, in order.
type SavedLevels struct {
	Of     string   `json:"of"`
	Levels []string `json:"levels"`
}

// Save returns the design's saved form, which has no levels.
func (d *Design) Save() Saved {
	s := Saved{Recipe: d.Recipe, WeightExponent: d.WeightExponent, Fills: d.Fills}
	for _, argument := range d.Arguments {
		s.Frames = append(s.Frames, SavedFrame{argument.Label, argument.Frame})
	}
	for _, b := range d.Bases {
		s.Bases = append(s.Bases, SavedBasis{b.Label, b.State})
	}
	return s
}

// Save returns the layout's saved form.
func (l *Layout) Save() Saved {
	s := l.Design.Save()
	for c, category := range l.Categories {
		s.Levels = append(s.Levels, SavedLevels{category.Name, l.Levels[c].Levels})
	}
	return s
}

func (s *Saved) build() (*Design, error) {
	if s.Like != nil && reflect.DeepEqual(&s.Like.Recipe, &s.Recipe) {
		return s.Like.Clone(), nil
	}
	return New(s.Recipe)
}

// LoadDesign is the inverse of a design's Save.
func (s *Saved) LoadDesign() (*Design, error) {
	d, err := s.build()
	if err != nil {
		return nil, err
	}
	sameInput := func(in Input, fill Fill) bool { return in.Label() == fill.Of }
	if d.Unlearned != nil || (d.Fill || s.Fills != nil) && !slices.EqualFunc(d.PredictorInputs(), s.Fills, sameInput) {
		return nil, errors.New("what was learned does not fit the formula")
	}
	d.Fills = s.Fills
	inRange := func(exponent int) bool { return -MaxExponent <= exponent && exponent <= MaxExponent }
	sameFrame := func(a Argument, saved SavedFrame) bool { return a.Label == saved.Of && inRange(saved.Exponent) }
	if !inRange(s.WeightExponent) || !slices.EqualFunc(d.Arguments, s.Frames, sameFrame) {
		return nil, errors.New("the frames do not fit the formula")
	}
	d.WeightExponent = s.WeightExponent
	for a, saved := range s.Frames {
		d.Arguments[a].Frame = saved.Frame
	}
	if !d.bindBases(s.Bases) {
		return nil, errors.New("the bases do not fit the formula")
	}
	return d, nil
}

// bindBases gives each basis its saved state, and reports whether they all fit.
func (d *Design) bindBases(saved []SavedBasis) bool {
	if len(saved) != len(d.Bases) {
		return false
	}
	for k := range d.Bases {
		b := &d.Bases[k]
		if b.Label != saved[k].Of || !b.bind(saved[k].State) {
			return false
		}
	}
	return true
}

// Load is the inverse of a layout's Save.
func (s *Saved) Load() (*Layout, error) {
	d, err := s.LoadDesign()
	if err != nil {
		return nil, err
	}
	misfit := errors.New("the levels do not fit the formula")
	if len(s.Levels) != len(d.Categories) {
		return nil, misfit
	}
	levels := make([]*Dictionary, len(s.Levels))
	for c, saved := range s.Levels {
		levels[c] = NewDictionary(saved.Levels...)
		distinct := len(levels[c].Levels)
		if saved.Of != d.Categories[c].Name || distinct == 0 || distinct < len(saved.Levels) {
			return nil, misfit
		}
	}
	return d.LayoutOf(levels)
}
