package summary

import (
	"encoding/json"
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// Answer is what a model says to a question.
type Answer interface {
	Tests | Effects
	json.Marshaler
	tables() []Table
	meaning() string
}

// GroupAnswers holds the answer of each group of a model to one question.
type GroupAnswers[A Answer] struct {
	By []string
	// Groups are in the order of their levels.
	Groups []GroupAnswer[A]
	// Warnings are about the table, and a digest of those that the groups have.
	Warnings []string
}

// GroupAnswer is one group's answer, or the reason that it has none.
type GroupAnswer[A Answer] struct {
	Levels []string
	Answer A
	// Error, unless it is empty, takes the place of the Answer.
	Error string
}

// MarshalJSON writes each group as "group" beside the keys of its answer, or beside "error".
func (s GroupAnswers[A]) MarshalJSON() ([]byte, error) {
	entries := make([]json.RawMessage, len(s.Groups))
	for i, g := range s.Groups {
		object, err := g.Answer.MarshalJSON()
		if g.Error != "" {
			object, err = marshalPlain(map[string]string{"error": g.Error})
		}
		if err != nil {
			return nil, err
		}
		if entries[i], err = withGroup(s.By, g.Levels, object); err != nil {
			return nil, err
		}
	}
	return marshalPlain(struct {
		Groups   []json.RawMessage `json:"groups"`
		By       []string          `json:"by"`
		Warnings []string          `json:"warnings,omitempty"`
	}{entries, s.By, s.Warnings})
}

// String returns the tables of the groups, or of the first few, joined into one of each sort, and what they mean.
func (s GroupAnswers[A]) String() string {
	var joined []Table
	var meaning string
	answered := slices.DeleteFunc(slices.Clone(s.Groups), func(g GroupAnswer[A]) bool { return g.Error != "" })
	for _, g := range answered[:min(len(answered), groupsListed)] {
		meaning = g.Answer.meaning()
		for _, t := range g.Answer.tables() {
			titles := slices.Concat(s.By, t.Rows[0])
			k := slices.IndexFunc(joined, func(other Table) bool { return slices.Equal(other.Rows[0], titles) })
			if k < 0 {
				k = len(joined)
				joined = append(joined, newTable(append(make([]words.Align, len(s.By)), t.aligns...), [][]string{titles}))
			}
			for _, row := range t.Rows[1:] {
				joined[k].Rows = append(joined[k].Rows, slices.Concat(g.Levels, row))
			}
		}
	}
	if len(answered) > groupsListed {
		meaning += " These are the first " + words.Whole(groupsListed) + " of " + words.Count(len(s.Groups), "group") + "; the JSON has them all."
	}
	return answerText(joined, meaning)
}
