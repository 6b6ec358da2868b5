package linear

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Feature is a shifted column, or the response, as gradient steps and nets see it: (column − Offset)/Scale.
type Feature struct {
	Column int     `json:"column"`
	Offset float64 `json:"offset"`
	Scale  float64 `json:"scale"`
}

// Features returns the columns that have a scale, and the response: either
// standardised, or as they are in the user's units.
func (s *Shifted) Features(standardise bool) (columns []Feature, response Feature) {
	p, offsets := s.sums.Layout.Width(), s.Means
	response = Feature{p, s.Means[p], s.Scales[p]}
	if !standardise {
		offsets, response = s.Basis.origins(), s.Basis.PlainResponse()
	}
	for j, scale := range s.Scales[:p] {
		if scale > 0 {
			columns = append(columns, Feature{j, offsets[j], scale})
		}
	}
	return columns, response
}

// PlainResponse returns the response in the user's units.
func (b *Basis) PlainResponse() Feature {
	return Feature{len(b.shares), -b.response.Shift(), b.response.Scale()}
}

// origins returns the value of each shifted column where its plain column is 0.
func (b *Basis) origins() []float64 {
	origins := make([]float64, len(b.shares))
	for j, shares := range b.shares {
		for _, share := range shares {
			if share.Column == 0 && b.intercept {
				origins[j] += share.Weight.Hi
			} else {
				origins[j] -= share.Weight.Hi * origins[share.Column]
			}
		}
	}
	return origins
}

// Standardise fills the first columns of a panel, which is as wide as the layout, with the features of rows.
func (b *Basis) Standardise(dst kernel.Panel, l *design.Layout, rows *design.Rows, features []Feature) {
	l.Spread(dst, rows)
	b.Shift(dst, rows.N)
	for i, f := range features {
		kernel.Centre(dst.Column(i, rows.N), dst.Column(f.Column, rows.N), 1/f.Scale, f.Offset/f.Scale)
	}
}

// FromEstimates returns the coefficients of the shifted columns that equal some in the user's units.
func (b *Basis) FromEstimates(estimates []float64) dd.Vector {
	c, origins := dd.NewVector(len(estimates)), b.origins()
	for j, estimate := range estimates {
		if c.Hi[j] = estimate * b.response.Scale() / b.Unit(j); j > 0 && b.intercept {
			c.Add(0, dd.Product(-c.Hi[j], origins[j]))
		}
	}
	c.Add(0, dd.Of(-b.response.Shift()))
	return c
}

// Cross returns the sums of the products of each pair of features, by rows, with the weights scaled as the sums are.
func (s *Shifted) Cross(features []Feature) []float64 {
	n, scratch := len(features), dd.NewVector(s.sums.Gram.n)
	cross := make([]float64, n*n)
	for a, f := range features {
		products := s.Products(f.Column, scratch)
		for b, g := range features {
			apart := s.Weight() * (s.Means[f.Column] - f.Offset) * (s.Means[g.Column] - g.Offset)
			cross[a*n+b] = (products[g.Column] + apart) / f.Scale / g.Scale
		}
	}
	return cross
}
