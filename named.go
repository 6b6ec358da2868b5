package regress

import "github.com/regress/regress/summary"

// Named returns the model's summary, with those of any groups, as one entry of a [summary.Comparison].
func (m *Model) Named(name string) summary.Named {
	named := summary.Named{Name: name, Fit: m.Summary()}
	if m.By() != nil {
		named.Groups = new(m.GroupSummary())
	}
	return named
}
