package regress

import (
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
)

// groupsKind is the kind of a file that has groups.
const groupsKind = "groups"

// groupsFile is the file of a model that has groups.
type groupsFile struct {
	envelope.Stamp
	Kind    string      `json:"kind"`
	Summary summary.Fit `json:"summary"`
	savedGroups
}

type savedGroups struct {
	By groups.Key `json:"by"`
	// Groups holds a savedGroup each, so that they can be written and read in parallel.
	Groups []json.RawMessage `json:"groups"`
}

// savedGroup has either a model or an error.
type savedGroup struct {
	Levels []string    `json:"levels"`
	Model  *savedModel `json:"model,omitempty"`
	Error  string      `json:"error,omitempty"`
}

func (m *Model) writeGroups(w io.Writer) error {
	f := groupsFile{Kind: groupsKind, Summary: m.summary}
	f.By = m.grouping.Key
	f.Groups = make([]json.RawMessage, len(m.grouping.groups))
	err := parallel.For(0, len(f.Groups), func(k int) (err error) {
		g := m.grouping.groups[k]
		own := savedGroup{Levels: g.Levels, Error: m.grouping.Members[k].Failure}
		if g.Model != nil {
			own.Model = new(savedModel)
			if *own.Model, err = g.Model.saved(); err != nil {
				return err
			}
		}
		f.Groups[k], err = json.Marshal(own)
		return err
	})
	if err != nil {
		return err
	}
	compact := modelFormat
	compact.Indent = "" // it would more than double the size
	return compact.Write(w, &f)
}

var errGroupsMisfit = errors.New("the groups do not fit their columns")

// loadGroups is the inverse of writeGroups, given the file's summary.
func (s *savedGroups) loadGroups(whole summary.Fit) (*Model, error) {
	if s.By.Check() != nil || len(s.Groups) == 0 {
		return nil, modelFormat.Damaged(errGroupsMisfit)
	}
	all := make([]Group, len(s.Groups))
	var latest atomic.Pointer[design.Design]
	err := parallel.For(0, len(all), func(k int) (err error) {
		var own savedGroup
		if err := json.Unmarshal(s.Groups[k], &own); err != nil {
			return modelFormat.Damaged(err)
		}
		s.Groups[k] = nil
		all[k].Levels = own.Levels
		switch {
		case len(own.Levels) != len(s.By.Columns):
			return modelFormat.Damaged(errGroupsMisfit)
		case own.Model == nil:
			all[k].Err = fields.ForGo(errors.New(own.Error))
			return nil
		}
		own.Model.Design.Like = latest.Load()
		if all[k].Model, err = own.Model.load(); err != nil {
			return err
		}
		latest.Store(all[k].Model.core.Layout.Design)
		return nil
	})
	if err != nil {
		return nil, err
	}
	m, err := newGroupedModel(s.By, all, nil, nil)
	if err != nil || m.grouping.Index().Len() != len(all) {
		return nil, modelFormat.Damaged(errGroupsMisfit)
	}
	m.summary = whole
	return m, nil
}
