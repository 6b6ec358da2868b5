package summary

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// GroupScores is the error of a model that has groups: on all the rows, and on those of each group.
type GroupScores struct {
	Score
	By []string
	// Groups are those that had rows to score, in the order of their levels.
	Groups []GroupScore
}

// GroupScore is the error of one group's predictions.
type GroupScore struct {
	Levels []string
	Score
}

// MarshalJSON writes the keys of the whole score, and then "groups".
func (s GroupScores) MarshalJSON() ([]byte, error) {
	entries := make([]json.RawMessage, len(s.Groups))
	for i, g := range s.Groups {
		object, err := g.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if entries[i], err = withGroup(s.By, g.Levels, object); err != nil {
			return nil, err
		}
	}
	whole, err := s.Score.MarshalJSON()
	if err != nil {
		return nil, err
	}
	list, err := marshalPlain(entries)
	return slices.Concat(bytes.TrimSuffix(bytes.TrimSpace(whole), []byte("}")), []byte(`,"groups":`), list, []byte("}")), err
}

// String returns the whole score, and then that of each group or, of many, of the worst few.
func (s GroupScores) String() string {
	const worst = 10
	shown, note := s.Groups, ""
	if len(shown) > groupsListed {
		worse := func(a, b GroupScore) int {
			return cmp.Or(cmp.Compare(b.pinball(), a.pinball()), cmp.Compare(b.RMSE, a.RMSE))
		}
		shown = slices.SortedStableFunc(slices.Values(shown), worse)[:worst]
		note = "\nThese have the largest errors of " + words.Count(len(s.Groups), "group") + "; the JSON lists them all."
	}
	rows := [][]string{slices.Concat(s.By, []string{"Rows", "RMSE", "MAE", "R²"})}
	for _, g := range shown {
		figures := []string{words.Whole(g.Rows), words.Padded(g.RMSE, 6), words.Padded(g.MAE, 6), share(g.RSquared)}
		if p := g.Pinball; p != nil {
			rows[0] = slices.Concat(s.By, []string{"Rows", "Pinball loss", "At or below", "Pseudo R²"})
			figures = []string{figures[0], words.Padded(p.Mean, 6), percentage(p.Below), share(p.PseudoRSquared)}
		}
		rows = append(rows, slices.Concat(g.Levels, figures))
	}
	aligns := append(slices.Repeat([]words.Align{words.Left}, len(s.By)), words.Right, words.Point, words.Point, words.Point)
	return s.Score.String() + "\n\n" + strings.TrimSuffix(words.Grid(aligns, rows), "\n") + note
}
