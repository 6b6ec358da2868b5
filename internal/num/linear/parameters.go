package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// Parameters are a model's estimates, and how they would vary from sample to sample. Tests, effects and
// confidence intervals need no more. They are in whatever coordinates suit the model, such as the stable ones.
type Parameters struct {
	Values     []float64
	Covariance *Covariance
	// Coefficients are those of the model's table, in its order.
	Coefficients []Coefficient
	// Nulls are the directions in which the Values can move and fit the training rows the same: one for each
	// coefficient that was left out. Aliases are the same directions, as moves of the Coefficients.
	Nulls, Aliases []Combination
}

// Coefficient is what users see of some Parameters: a combination of them, plus a constant.
type Coefficient struct {
	Name string
	// Term is its position among the design's Terms, or −1 if it belongs to none.
	Term int
	// Combination is nil for a coefficient that was left out.
	Combination
	Constant float64
}

// PlainCoefficients returns a layout's plain coefficients, in the user's units, as made of its stable ones.
func PlainCoefficients(l *design.Layout) []Coefficient {
	b := NewBasis(l)
	return b.coefficients(l, b.plainRows())
}

// plainRows returns the rows of the matrix that takes stable coefficients to scaled plain ones.
func (b *Basis) plainRows() []Combination {
	rows := make([]Combination, len(b.shares))
	for j, shares := range b.shares {
		rows[j] = Only(j)
		for _, share := range shares {
			rows[share.Column] = append(rows[share.Column], Entry{j, share.Weight})
		}
	}
	return rows
}

// perUnit returns what a scaled plain coefficient of 1 is in the user's units.
func (b *Basis) perUnit(column int) dd.Float {
	return dd.Of(math.Ldexp(1, b.exponents[column]-b.response.Exponent))
}

func (b *Basis) coefficients(l *design.Layout, rows []Combination) []Coefficient {
	coefficients := make([]Coefficient, len(rows))
	for j, name := range l.Names() {
		coefficients[j] = Coefficient{Name: name, Term: -1, Combination: rows[j].Times(b.perUnit(j))}
	}
	for t, term := range l.Terms {
		for _, e := range term.Effects {
			for j := l.Starts[e]; j < l.Starts[e+1]; j++ {
				coefficients[j].Term = t
			}
		}
	}
	if b.intercept {
		coefficients[0].Constant = b.response.Centre
	}
	return coefficients
}

// Parameters describes stable coefficients that leave out the same columns as the solution does.
func (s *Solution) Parameters(stable []float64, covariance *Covariance) *Parameters {
	rows := s.basis.plainRows()
	for _, relation := range s.basis.relations { // as in toPlain
		left := rows[relation.column]
		for _, e := range Sparse(relation.Vector) {
			rows[e.Index] = rows[e.Index].Plus(left, e.Weight.Div(relation.At(relation.column)).Neg())
		}
	}
	p := &Parameters{Values: stable, Covariance: covariance, Coefficients: s.basis.coefficients(s.Layout, rows)}
	for j := range stable {
		if !s.elimination.kept(j) {
			null := s.sparseNull(j)
			p.Coefficients[j].Combination = nil
			p.Nulls = append(p.Nulls, null)
			p.Aliases = append(p.Aliases, s.basis.alias(null))
		}
	}
	return p
}

// sparseNull returns the null vector of a left-out column, without the entries that are only rounding.
func (s *Solution) sparseNull(j int) Combination {
	if s.elimination.norms[j] == 0 {
		return Only(j)
	}
	v := s.nullVector(j)
	return slices.DeleteFunc(Sparse(v), func(e Entry) bool { return e.Index != j && !s.involved(v, e.Index, j) })
}

// onlyRounding is the share of its terms below which a sum that involves a null vector is taken for 0.
const onlyRounding = 1e-9

// alias returns a null vector in plain coordinates.
func (b *Basis) alias(null Combination) Combination {
	plain := slices.Clone(null)
	for _, e := range null {
		for _, share := range b.shares[e.Index] {
			plain = plain.cancel(Only(share.Column), e.Weight.Mul(share.Weight), onlyRounding)
		}
	}
	for k, e := range plain {
		plain[k].Weight = e.Weight.Mul(b.perUnit(e.Index))
	}
	return plain
}

// HideIntercept takes the first coefficient out of the table. It stays a parameter.
func (p *Parameters) HideIntercept() {
	p.Coefficients = p.Coefficients[1:]
	for k, alias := range p.Aliases {
		p.Aliases[k] = nil
		for _, e := range alias {
			if e.Index > 0 {
				p.Aliases[k] = append(p.Aliases[k], Entry{e.Index - 1, e.Weight})
			}
		}
	}
}
