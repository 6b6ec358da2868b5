package family

import "math"

// SavedSearch is a Search as a file holds it. What is absent is infinite.
type SavedSearch struct {
	At       []float64 `json:"at"`
	Best     []float64 `json:"best,omitempty"`
	Deviance *float64  `json:"deviance,omitempty"`
	Size     *float64  `json:"size,omitempty"`
	Slack    float64   `json:"slack,omitempty"`
	Halved   int       `json:"halved,omitempty"`
}

// Save returns the search's saved form.
func (s *Search) Save() SavedSearch {
	finite := func(x float64) *float64 {
		if x < math.Inf(1) {
			return &x
		}
		return nil
	}
	return SavedSearch{s.At, s.Best, finite(s.Deviance), finite(s.Size), s.Slack, s.Halved}
}

// Has reports whether the search is of so many coefficients.
func (saved *SavedSearch) Has(count int) bool {
	return len(saved.At) == count && (saved.Best == nil || len(saved.Best) == count)
}

// Load is the inverse of Save.
func (saved *SavedSearch) Load(link *Link) *Search {
	s := NewSearch(link, saved.At)
	s.Best = saved.Best
	s.Slack, s.Halved = saved.Slack, saved.Halved
	if saved.Deviance != nil {
		s.Deviance = *saved.Deviance
	}
	if saved.Size != nil {
		s.Size = *saved.Size
	}
	return s
}
