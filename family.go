package regress

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
)

// Family is the distribution of a response that is a yes or a no, a count, or an amount.
type Family string

// The families, beside [Tweedie].
const (
	Binomial         Family = family.Binomial
	Poisson          Family = family.Poisson
	NegativeBinomial Family = family.NegBin
	Gamma            Family = family.Gamma
	// Gaussian is least squares, as no family is. It keeps [Select] from taking a response of 0 and 1 as binomial.
	Gaussian Family = "gaussian"
)

// Tweedie returns the family whose variance grows as a power of the mean. Between 1 and 2, it suits amounts that are often 0.
func Tweedie(power float64) Family {
	return Family((&family.Family{Name: family.Tweedie, Power: power}).String())
}

// Link is the function of a family's mean that is a sum of the terms.
type Link string

// The links. The first three are for [Binomial] alone.
const (
	Logit    Link = "logit"
	Probit   Link = "probit"
	CLogLog  Link = "cloglog"
	Log      Link = "log"
	Identity Link = "identity"
	Inverse  Link = "inverse"
)

// family returns what the spec says of the response. Trials, or a link that only a probability has, need no family beside them.
func (s *Spec) family() design.FamilyRecipe {
	recipe := design.FamilyRecipe{Family: string(s.Family), Link: string(s.Link), Trials: s.Trials}
	if s.Family == Gaussian {
		recipe.Family = ""
	}
	if s.Family == Gaussian && s.Link == Identity {
		recipe.Link = ""
	}
	if s.Family == "" && (s.Trials != "" || s.Link == Logit || s.Link == Probit || s.Link == CLogLog) {
		recipe.Family = family.Binomial
	}
	return recipe
}
