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
// standardised or plain.
func (s *Shifted) Features(standardise bool) (columns []Feature, response Feature) {
	p := s.sums.Layout.Width()
	offsets := s.Means
	response = Feature{p, s.Means[p], s.Scales[p]}
	if !standardise {
		offsets = s.Basis.origins().Hi
		response = s.Basis.PlainResponse()
	}
	for j, scale := range s.Scales[:p] {
		if scale > 0 {
			columns = append(columns, Feature{j, offsets[j], scale})
		}
	}
	return columns, response
}

// PlainResponse returns the feature that undoes the response's frame.
func (b *Basis) PlainResponse() Feature {
	return Feature{len(b.shares), -b.response.Shift(), b.response.Scale()}
}

// origins returns the value of each shifted column where its plain column is 0.
func (b *Basis) origins() dd.Vector {
	origins := dd.NewVector(len(b.shares))
	for j, shares := range b.shares {
		for _, share := range shares {
			if share.Column == 0 && b.intercept {
				origins.Add(j, share.Weight)
			} else {
				origins.Add(j, share.Weight.Mul(origins.At(share.Column)).Neg())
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

// FromEstimates returns the coefficients of the shifted columns that equal some plain ones.
func (b *Basis) FromEstimates(estimates []float64) dd.Vector {
	c := dd.NewVector(len(estimates))
	origins := b.origins().Hi
	for j, estimate := range estimates {
		c.Hi[j] = estimate * b.response.Scale() / b.Unit(j)
		if j > 0 && b.intercept {
			c.Add(0, dd.Product(-c.Hi[j], origins[j]))
		}
	}
	c.Add(0, dd.Of(-b.response.Shift()))
	return c
}

// Cross returns the sums of the products of each pair of features, by rows, under the framed weights.
func (s *Shifted) Cross(features []Feature) []float64 {
	n := len(features)
	scratch := dd.NewVector(s.sums.Gram.n)
	cross := make([]float64, n*n)
	for a, f := range features {
		products := s.Products(f.Column, scratch)
		for b, g := range features {
			// Products are about the means, and a feature's offset may lie elsewhere.
			apart := s.Weight() * (s.Means[f.Column] - f.Offset) * (s.Means[g.Column] - g.Offset)
			cross[a*n+b] = (products[g.Column] + apart) / f.Scale / g.Scale
		}
	}
	return cross
}
