package check

import (
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// order is what the columns of a table's head tell of why its rows are neighbours.
type order struct {
	// timed is true if a time advances down the rows, and byPredictor if a number in the formula does.
	timed, byPredictor bool
	// arranged is true if a number in the formula is sorted, wholly or within blocks, or repeats down them, and is no index.
	arranged bool
	// groups names a column whose values each fill one run of rows, and labelled says that they are names and no measure.
	groups   string
	labelled bool
}

// fewestGroups are enough to cluster or to fold by.
const fewestGroups = 8

var (
	timeName  = regexp.MustCompile(`(?i)(^|[^a-z])(t|time|timestamp|date|period|year|yr|quarter|month|week|day|hour)([^a-z]|$)`)
	labelName = regexp.MustCompile(`(?i:(^|[^a-z])id$)|[a-z]I[dD]$`)
)

// track follows one column down the rows.
type track struct {
	read.Field
	steps
	first, last float64
	stride      float64 // the last step
	even        int64   // the steps that are as long as the one before
	values      map[float64]bool
	texts       map[string]int // numbered as they appear
}

func (t *track) take(column *read.Column) {
	if t.Kind.Numeric() {
		for _, x := range column.Numbers {
			t.step(x)
		}
		return
	}
	for _, cell := range column.Cells {
		if _, found := t.texts[string(cell)]; !found {
			t.texts[string(cell)] = len(t.texts)
		}
		t.step(float64(t.texts[string(cell)]))
	}
}

func (t *track) step(x float64) {
	switch {
	case math.IsNaN(x):
		return
	case len(t.values) == 0:
		t.first = x
	default:
		t.add(t.last, x)
		if math.Abs(x-t.last-t.stride) < math.Abs(t.stride)/8 {
			t.even++
		}
		t.stride = x - t.last
	}
	t.last = x
	t.values[x] = true
}

// inRuns reports whether each value fills one run, and the runs are many and of several rows.
func (t *track) inRuns() bool {
	runs := t.rises + t.falls + 1
	return runs == int64(len(t.values)) && runs >= fewestGroups && t.ties >= runs
}

func (t *track) arranged() bool {
	return t.advances() || len(t.values) >= fewestGroups && 3*t.ties > t.count()
}

// readOrder looks at all the columns, since the one that orders the rows is seldom in the formula.
func (s Subject) readOrder(ctx context.Context) (order, error) {
	var o order
	l := s.Layout
	for _, t := range s.trackColumns(ctx) {
		name := s.Table.Names()[t.Column]
		input := slices.IndexFunc(l.Inputs, func(in design.Input) bool { return in.Name == name })
		if input >= l.Predictors {
			continue // the response
		}
		measure := input >= 0 && l.Inputs[input].Kind.Numeric()
		isTime := t.Kind == table.Time || timeName.MatchString(name)
		o.timed = o.timed || isTime && t.advances()
		ascends := measure && t.advances() && min(t.rises, t.falls) == 0
		counts := ascends && 2*t.even > t.count() // as an index of time would
		o.byPredictor = o.byPredictor || ascends
		o.arranged = o.arranged || measure && !counts && t.arranged()
		if t.inRuns() && (!measure || t.Kind == table.Time) && !o.labelled {
			o.groups = name
			o.labelled = t.Kind != table.Number || t.first == 0 || t.first == 1 || labelName.MatchString(name)
		}
	}
	return o, ctx.Err()
}

// trackColumns returns none if a column cannot be read, since one outside the formula must not fail the fit.
func (s Subject) trackColumns(ctx context.Context) []*track {
	const mostColumns = 200
	columns := make([]int, min(len(s.Table.Names()), mostColumns))
	for i := range columns {
		columns[i] = i
	}
	kinds, err := s.Table.Kinds(ctx, columns)
	if err != nil {
		return nil
	}
	var tracks []*track
	query := read.Query{Threads: 1}
	for column, kind := range kinds {
		if kind != table.Empty {
			field := read.Field{Column: column, Kind: kind}
			query.Fields = append(query.Fields, field)
			tracks = append(tracks, &track{Field: field, texts: map[string]int{}, values: map[float64]bool{}})
		}
	}
	err = s.Table.Scan(ctx, query, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			for i, t := range tracks {
				t.take(&b.Columns[i])
			}
			if b.First+int64(b.Rows) >= headRows {
				return read.ErrEnough
			}
			return nil
		}}
	})
	if err != nil {
		return nil
	}
	return tracks
}
