package model

import (
	"math"
	"strings"

	"github.com/regress/regress/table"
)

// router sends a row to the Row of its group's model.
type router struct {
	*Grouped
	key  []int  // for each of the key's columns, its position among a row's levels
	rows []*Row // by member; nil for one that failed
}

// NewRow is [Model.NewRow] for a job. Each of the key's columns takes a level.
func (g *Grouped) NewRow(names []string, job Job) (*Row, error) {
	b, err := newBinding(names, g.Needs(Job{}))
	if err != nil {
		return nil, err
	}
	r := &Row{numbers: b.numbers, levels: b.levels, router: &router{Grouped: g, key: b.sources(g.Columns), rows: make([]*Row, len(g.Members))}}
	for k, member := range g.Members {
		if member.Model == nil {
			continue
		}
		m, err := member.Model.For(job)
		if err != nil {
			return nil, err
		}
		r.router.rows[k] = m.boundRow(b, job.Interval)
	}
	return r, nil
}

// evaluate is [Row.Evaluate] for a row that has the right number of values.
func (r *router) evaluate(numbers []float64, levels []string, weight float64) (Prediction, error) {
	none := Prediction{math.NaN(), math.NaN(), math.NaN()}
	var room [4]string // so that a short key stays off the heap
	key := room[:0]
	for _, position := range r.key {
		if strings.TrimSpace(levels[position]) == "" {
			return none, nil
		}
		key = append(key, levels[position])
	}
	k, err := r.Find(key, table.Place{Source: "the row"})
	if err != nil {
		return none, err
	}
	return r.rows[k].Evaluate(numbers, levels, weight)
}
