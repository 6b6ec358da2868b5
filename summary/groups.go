package summary

import (
	"bytes"
	"encoding/json"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/parallel"
)

// Groups describes a model that has one fit for each group of the rows.
type Groups struct {
	// By names the columns whose levels make the groups.
	By []string
	// Groups are in the order of their levels.
	Groups []Group
	// Where is the condition that the rows met, and RowsExcluded counts those that did not.
	Where        string
	RowsExcluded int64
	// Reading says what was skipped or assumed in reading the table.
	Reading []string
	// Warnings are about the table, and a digest of those that the groups have.
	Warnings []string
}

// Group is one group's fit, or the reason that it has none.
type Group struct {
	// Levels holds the group's value in each of the columns By.
	Levels []string
	// Fit is nil if the fit failed. Error then says why.
	Fit   *Fit
	Error string
	// Candidates and Folds are set only in a [Selection].
	Candidates []Candidate
	Folds      int
}

// MarshalJSON writes each group as "group" beside the keys of its fit, or beside "error".
func (s Groups) MarshalJSON() ([]byte, error) {
	entries := make([]json.RawMessage, len(s.Groups))
	err := parallel.For(0, len(entries), func(i int) error {
		object, err := s.Groups[i].object()
		if err != nil {
			return err
		}
		entries[i], err = withGroup(s.By, s.Groups[i].Levels, object)
		return err
	})
	if err != nil {
		return nil, err
	}
	return marshalPlain(struct {
		Groups       []json.RawMessage `json:"groups"`
		By           []string          `json:"by"`
		Where        string            `json:"where,omitempty"`
		RowsExcluded int64             `json:"rows_excluded,omitempty"`
		Reading      []string          `json:"reading,omitempty"`
		Warnings     []string          `json:"warnings"`
	}{entries, s.By, s.Where, s.RowsExcluded, s.Reading, append([]string{}, s.Warnings...)})
}

func (g *Group) object() ([]byte, error) {
	switch {
	case g.Fit == nil:
		return marshalPlain(map[string]string{"error": g.Error})
	case g.Candidates != nil:
		return Selection{Candidates: g.Candidates, Best: *g.Fit, Folds: g.Folds}.MarshalJSON()
	}
	return nulljson.Marshal(g.Fit)
}

// withGroup returns a JSON object that has some keys, with the key "group" before them: an object of each column's level.
func withGroup(by, levels []string, object []byte) ([]byte, error) {
	text := []byte(`{"group":{`)
	for c, level := range levels[:min(len(levels), len(by))] {
		pair, err := marshalPlain(map[string]string{by[c]: level})
		if err != nil {
			return nil, err
		}
		if c > 0 {
			text = append(text, ',')
		}
		text = append(text, pair[1:len(pair)-1]...)
	}
	return append(append(text, "},"...), bytes.TrimPrefix(object, []byte("{"))...), nil
}

// marshalPlain is json.Marshal without its escapes for HTML.
func marshalPlain[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}
