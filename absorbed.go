package regress

import (
	"errors"
	"strings"

	"github.com/regress/regress/summary"
)

// AbsorbedEffects returns the estimate for each level of the effects that follow the bar in a formula such as "y ~ x | firm + year".
func (m *Model) AbsorbedEffects() (all summary.LevelEffects, err error) {
	defer publish(&err)
	if m.By() == nil {
		if err := m.usable(); err != nil {
			return all, err
		}
		if effects := m.core.Absorbed(); effects != nil {
			all.Levels = effects.List()
		}
	}
	for _, g := range m.Groups() {
		own, _ := g.Model.AbsorbedEffects() // a group that failed has none
		for _, level := range own.Levels {
			level.Group = strings.Join(g.Levels, ",")
			all.Levels = append(all.Levels, level)
		}
	}
	if all.Levels == nil {
		return all, errors.New("the model has no absorbed effects; those follow a bar, as in y ~ x | firm")
	}
	return all, nil
}
