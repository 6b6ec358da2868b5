package summary

import (
	"github.com/regress/regress/internal/base/words"
)

// Average describes a weighted mean of models.
type Average struct {
	Members []Member `json:"members"` // the heaviest first
	// Importance is the weighted mean of those of the members that are nets.
	Importance []Importance `json:"importance,omitempty"`
}

// Member is one model of an [Average].
type Member struct {
	Name    string  `json:"name"` // as a candidate
	Weight  float64 `json:"weight"`
	Title   string  `json:"title"`
	Formula string  `json:"formula"`
	Net     *Net    `json:"net,omitempty"`
}

// Table returns a row of titles, and then one for each member.
func (a *Average) Table() Table {
	rows := [][]string{{"Member", "Weight"}}
	for _, m := range a.Members {
		name := m.Name
		if m.Net != nil {
			name = m.Title
		}
		rows = append(rows, []string{name, words.Padded(m.Weight, 3)})
	}
	return newTable([]words.Align{words.Left, words.Point}, rows)
}
