package pieces

import (
	"errors"
	"maps"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
)

// Saved is a Shard as a file holds it, without its plan.
type Saved struct {
	Pieces      []string `json:"pieces"`
	RowsDropped int64    `json:"rows_dropped,omitempty"`
	ZeroWeights int64    `json:"zero_weights,omitempty"`
	Undefined   int64    `json:"rows_undefined,omitempty"`
	Unmet       int64    `json:"rows_excluded,omitempty"`
	// Lacking is by input, unless no usable row lacks any.
	Lacking []int64 `json:"lacking,omitempty"`
	// Missing, Markers and Ranges are by input. A range is nil if it has no values.
	Missing   []int64          `json:"missing"`
	Markers   []string         `json:"markers"`
	Ranges    []*design.Extent `json:"ranges"`
	Arguments []*design.Extent `json:"argument_ranges"`
	Notes     []string         `json:"reading,omitempty"`
	Folds     []SavedFold      `json:"folds"`
	Sample    []Row            `json:"sample,omitempty"`
	Groups    []SavedGroup     `json:"groups,omitempty"`
	Totals    fit.Totals       `json:"totals,omitzero"`
}

// SavedFold is the moments of a fold, and the levels of each category that they are numbered by.
type SavedFold struct {
	Name   string     `json:"name,omitempty"`
	Levels [][]string `json:"levels,omitempty"`
	linear.Saved
}

// Save returns the shard's saved form, which adding to the shard does not change. Equal shards give equal forms.
func (s *Shard) Save() Saved {
	losses := s.Tally.Losses
	saved := Saved{
		Pieces:      slices.Clone(s.Pieces),
		RowsDropped: losses.Rows,
		ZeroWeights: losses.ZeroWeights,
		Undefined:   losses.Undefined,
		Unmet:       losses.Unmet,
		Missing:     slices.Clone(losses.ByInput),
		Markers:     slices.Clone(losses.Markers),
		Ranges:      saveExtents(s.Tally.Extents),
		Arguments:   saveExtents(s.arguments),
		Notes:       slices.Clone(s.Tally.Notes),
		Sample:      slices.Clone(s.sample),
		Groups:      s.saveGroups(),
		Totals:      s.totals,
	}
	if slices.Max(losses.Lacking) > 0 {
		saved.Lacking = slices.Clone(losses.Lacking)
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
	inputs := len(p.rules.Inputs)
	byInput := len(saved.Missing) == inputs && len(saved.Markers) == inputs && len(saved.Ranges) == inputs
	if !byInput || len(saved.Arguments) != len(p.design.Arguments) {
		return nil, errMisfit
	}
	s := p.Empty()
	s.Pieces = slices.Sorted(slices.Values(saved.Pieces))
	s.sample, s.totals = slices.Clone(saved.Sample), saved.Totals
	s.Tally.Notes = slices.Clone(saved.Notes)
	s.Tally.Losses.Rows = saved.RowsDropped
	s.Tally.Losses.ZeroWeights = saved.ZeroWeights
	s.Tally.Losses.Undefined, s.Tally.Losses.Unmet = saved.Undefined, saved.Unmet
	copy(s.Tally.Losses.Lacking, saved.Lacking)
	copy(s.Tally.Losses.ByInput, saved.Missing)
	copy(s.Tally.Losses.Markers, saved.Markers)
	loadExtents(s.Tally.Extents, saved.Ranges)
	loadExtents(s.arguments, saved.Arguments)
	for _, own := range saved.Folds {
		if !own.fits(p.design) || s.folds[own.Name] != nil {
			return nil, errMisfit
		}
		if s.folds[own.Name], err = own.Load(p.design, own.dictionaries()); err != nil {
			return nil, err
		}
		s.Tally.Rows += own.Rows
	}
	if !s.sampleFits() {
		return nil, errMisfit
	}
	return s, s.loadGroups(saved.Groups)
}

// fits reports whether the fold has rows, and some levels for each of a design's categories.
func (f *SavedFold) fits(d *design.Design) bool {
	empty := func(levels []string) bool { return len(levels) == 0 }
	return f.Rows != 0 && len(f.Levels) == len(d.Categories) && !slices.ContainsFunc(f.Levels, empty)
}

// sampleFits reports whether each sampled row has the plan's inputs, and lies in one of the shard's folds.
func (s *Shard) sampleFits() bool {
	numbers, categories := 0, 0
	for _, in := range s.Plan.rules.Inputs {
		if in.Kind.Numeric() {
			numbers++
		} else {
			categories++
		}
	}
	for _, row := range s.sample {
		if len(row.Numbers) != numbers || len(row.Levels) != categories || s.folds[row.Fold] == nil {
			return false
		}
	}
	return true
}
