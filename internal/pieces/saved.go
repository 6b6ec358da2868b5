package pieces

import (
	"errors"
	"maps"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// Saved is a Shard as a file holds it, without its plan.
type Saved struct {
	Pieces      []string `json:"pieces"`
	RowsDropped int64    `json:"rows_dropped,omitempty"`
	ZeroWeights int64    `json:"zero_weights,omitempty"`
	// Missing, Markers and Ranges are by input. A range is nil if it has no values.
	Missing   []int64          `json:"missing"`
	Markers   []string         `json:"markers"`
	Ranges    []*design.Extent `json:"ranges"`
	Arguments []*design.Extent `json:"argument_ranges"`
	Notes     []string         `json:"reading,omitempty"`
	Folds     []SavedFold      `json:"folds"`
	Sample    []Row            `json:"sample,omitempty"`
}

// SavedFold is the moments of a fold, and the levels of each category that they are numbered by.
type SavedFold struct {
	Name   string     `json:"name,omitempty"`
	Levels [][]string `json:"levels,omitempty"`
	linear.Saved
}

// Save returns the shard's saved form. Equal shards give equal forms.
func (s *Shard) Save() Saved {
	losses := s.Tally.Losses
	saved := Saved{
		Pieces: s.Pieces, RowsDropped: losses.Rows, ZeroWeights: losses.ZeroWeights, Missing: losses.ByInput, Markers: losses.Markers,
		Ranges: saveExtents(s.Tally.Extents), Arguments: saveExtents(s.arguments), Notes: s.Tally.Notes, Sample: s.sample,
	}
	for _, name := range slices.Sorted(maps.Keys(s.folds)) {
		own := SavedFold{Name: name}
		for _, dictionary := range s.folds[name].Levels {
			own.Levels = append(own.Levels, dictionary.Sorted())
		}
		own.Saved = s.folds[name].Save(own.dictionaries())
		saved.Folds = append(saved.Folds, own)
	}
	return saved
}

func (f *SavedFold) dictionaries() (dictionaries []*design.Dictionary) {
	for _, levels := range f.Levels {
		dictionaries = append(dictionaries, design.NewDictionary(levels...))
	}
	return dictionaries
}

func saveExtents(extents design.Extents) []*design.Extent {
	saved := make([]*design.Extent, len(extents))
	for i, extent := range extents {
		if extent.Low <= extent.High {
			saved[i] = &extent
		}
	}
	return saved
}

func loadExtents(extents design.Extents, saved []*design.Extent) {
	for i, extent := range saved {
		if extent != nil {
			extents[i] = *extent
		}
	}
}

var errMisfit = errors.New("its contents do not fit its plan")

// Load is the inverse of Save.
func (saved *Saved) Load(p *Plan) (_ *Shard, err error) {
	s, inputs := p.Empty(), len(p.rules.Inputs)
	if len(saved.Missing) != inputs || len(saved.Markers) != inputs || len(saved.Ranges) != inputs || len(saved.Arguments) != len(s.arguments) {
		return nil, errMisfit
	}
	s.Pieces, s.sample, s.Tally.Notes = saved.Pieces, saved.Sample, saved.Notes
	s.Tally.Losses = design.Losses{Rows: saved.RowsDropped, ByInput: saved.Missing, Markers: saved.Markers, ZeroWeights: saved.ZeroWeights}
	loadExtents(s.Tally.Extents, saved.Ranges)
	loadExtents(s.arguments, saved.Arguments)
	for _, own := range saved.Folds {
		if len(own.Levels) != len(p.design.Categories) || own.Rows == 0 || slices.ContainsFunc(own.Levels, func(levels []string) bool { return len(levels) == 0 }) {
			return nil, errMisfit
		}
		if s.folds[own.Name], err = own.Load(p.design, own.dictionaries()); err != nil {
			return nil, err
		}
		s.Tally.Rows += own.Rows
	}
	numbers := 0
	for _, in := range p.rules.Inputs {
		if in.Kind.Numeric() {
			numbers++
		}
	}
	if slices.ContainsFunc(s.sample, func(row Row) bool {
		return len(row.Numbers) != numbers || len(row.Levels) != inputs-numbers || s.folds[row.Fold] == nil
	}) {
		return nil, errMisfit
	}
	return s, nil
}
