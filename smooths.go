package regress

import (
	"errors"
	"strings"

	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Shapes returns what each smooth adds to the fitted value along a grid, and what each level of a random intercept adds.
func (m *Model) Shapes() (all summary.Shapes, err error) {
	defer publish(&err)
	if m.By() == nil {
		if err := m.usable(); err != nil {
			return all, err
		}
		for k := range m.core.Layout.Smooths {
			all.Shapes = append(all.Shapes, probe.Shapes(m.core, &m.core.Layout.Smooths[k], m.summary.Level)...)
		}
	}
	for _, g := range m.Groups() {
		own, _ := g.Model.Shapes() // a group that failed has none
		for _, shape := range own.Shapes {
			shape.Group = strings.Join(g.Levels, ",")
			all.Shapes = append(all.Shapes, shape)
		}
	}
	if all.Shapes == nil {
		return all, errors.New("the model has no smooths and no random intercepts; those are written as in y ~ s(x) + (1 | g)")
	}
	return all, nil
}
