package net

import (
	"fmt"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
)

// Functions names the constant, and the units of the last hidden layer.
func (m *model) Functions() (names []string, learned bool) {
	output, whole := m.Output()
	if !whole {
		return nil, true
	}
	names = []string{"(Intercept)"}
	for j := range output.Weights {
		names = append(names, fmt.Sprint("unit ", j+1))
	}
	return names, true
}

// Expand sets values to 1 and to those units, and parts to each times its weight in the output.
func (m *model) Expand(values, parts kernel.Panel, block *design.Rows) {
	output, _ := m.Output()
	for r := range block.N {
		values.Column(0, block.N)[r] = 1
		parts.Column(0, block.N)[r] = m.Response.Offset + m.Response.Scale*output.Bias[0]
	}
	features := kernel.NewPanel(block.N, m.room())
	m.fill(features, block, m.Features)
	for j, weight := range output.Weights {
		unit := values.Column(j+1, block.N)
		m.Unit(j).NewPredictor().Panel(unit, features)
		kernel.Centre(parts.Column(j+1, block.N), unit, m.Response.Scale*weight, 0)
	}
}
