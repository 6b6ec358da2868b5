package model

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/lower"
)

// Program returns one program for all the groups that have a model, as a job would have each predict.
func (g *Grouped) Program(job Job) (*expr.Program, error) {
	var all []lower.Group
	for _, member := range g.Members {
		if member.Model == nil {
			continue
		}
		m, err := member.Model.For(job)
		if err != nil {
			return nil, err
		}
		program, err := m.Program()
		if err != nil {
			return nil, err
		}
		all = append(all, lower.Group{Levels: member.Levels, Program: program})
	}
	return lower.Groups(lower.Key(g.Key), all)
}
