// Package family holds the families and links of generalised linear models, and what fits them a block of rows at a time.
//
// A family says how a response y spreads about its mean μ, and a link ties μ to the linear
// predictor η. It knows nothing of how η is made, so any kind of model can use it.
package family

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// The names of the families.
const (
	Binomial = "binomial"
	Poisson  = "poisson"
	NegBin   = "negbin"
	Gamma    = "gamma"
	Tweedie  = "tweedie"
)

// Family is a distribution of the response, with its link.
type Family struct {
	Name string
	Link *Link
	// Power is p in the variance φ·μᵖ. It is 0 for the binomial, and 1 for the negative binomial.
	Power float64
	// Theta is θ in the negative binomial's variance μ + μ²/θ. It is infinite until it is fitted, and for the other families.
	Theta float64
	// Dispersion is φ. It is 1 until it is fitted.
	Dispersion float64
}

// mostPower keeps μᵖ within the range of a float64.
const mostPower = 5

// Parse returns the family of a name such as "tweedie:1.5", with its usual link.
func Parse(text string) (*Family, error) {
	name, power, hasPower := strings.Cut(text, ":")
	f := &Family{Name: name, Link: Log, Power: 1, Theta: math.Inf(1), Dispersion: 1}
	switch {
	case name == Tweedie:
		f.Power, _ = strconv.ParseFloat(power, 64)
		if !(f.Power >= 1 && f.Power <= mostPower) {
			return nil, fmt.Errorf("tweedie needs a power from 1 to %d, as in tweedie:1.5, but is %q", mostPower, text)
		}
	case hasPower || !slices.Contains([]string{Binomial, Poisson, NegBin, Gamma}, name):
		return nil, fmt.Errorf("must be binomial, poisson, negbin, gamma, tweedie:POWER or gaussian, but is %q", text)
	case name == Binomial:
		f.Link, f.Power = Logit, 0
	case name == Gamma:
		f.Power = 2
	}
	return f, nil
}

// Logistic returns the binomial family with its usual link.
func Logistic() Family {
	return Family{Name: Binomial, Link: Logit, Theta: math.Inf(1), Dispersion: 1}
}

// SetLink gives the family the link of a name. With "", it keeps its own.
func (f *Family) SetLink(name string) error {
	var suited []string
	for _, link := range links {
		forProbability := link == Logit || link == Probit || link == CLogLog
		if f.Name == Binomial && link == Inverse || f.Name != Binomial && forProbability {
			continue
		}
		if link.Name == name {
			f.Link = link
		}
		suited = append(suited, link.Name)
	}
	if name != "" && name != f.Link.Name {
		last := len(suited) - 1
		return fmt.Errorf("must be %s or %s for the %s family, but is %q", strings.Join(suited[:last], ", "), suited[last], f.Name, name)
	}
	return nil
}

// New is Parse and SetLink.
func New(name, link string) (*Family, error) {
	f, err := Parse(name)
	if err != nil {
		return nil, errors.New("the family " + err.Error())
	}
	if err := f.SetLink(link); err != nil {
		return nil, errors.New("the link " + err.Error())
	}
	return f, nil
}

// String is the inverse of Parse.
func (f *Family) String() string {
	if f.Name == Tweedie {
		return f.Name + ":" + string(words.AppendNumber(nil, f.Power))
	}
	return f.Name
}

// Title names a regression of the family.
func (f *Family) Title() string {
	name := strings.ToUpper(f.Name[:1]) + f.Name[1:]
	if f.Name == NegBin {
		name = "Negative binomial"
	}
	var notes []string
	if f.Name == Tweedie {
		notes = append(notes, "power "+words.Number(f.Power, 6))
	}
	switch {
	case f.Link == Logit:
		name = "Logistic"
	case f.Link == Probit:
		name = "Probit"
	case f.Link != Log || f.Name != Poisson && f.Name != NegBin:
		notes = append(notes, f.Link.Name+" link")
	}
	if notes == nil {
		return name + " regression"
	}
	return name + " regression (" + strings.Join(notes, ", ") + ")"
}

// FixedDispersion reports whether φ is known to be 1, which gives z and χ² in place of t and F.
func (f *Family) FixedDispersion() bool { return f.Name != Gamma && f.Name != Tweedie }

// Canonical reports whether the observed information is the expected one.
func (f *Family) Canonical() bool {
	return f.Link == Logit || f.Link == Log && f.Power == 1 && math.IsInf(f.Theta, 1) || f.Link == Inverse && f.Power == 2
}

// KeepsRange reports whether every η gives a mean within the family's range.
func (f *Family) KeepsRange() bool { return f.Link.HasTails() && (f.Name != Binomial || f.Link != Log) }

// Allows reports whether a response, or a binomial's share of its trials, is in the family's range.
func (f *Family) Allows(y float64) bool {
	switch {
	case f.Name == Binomial:
		return y >= 0 && y <= 1
	case f.Power >= 2:
		return y > 0
	}
	return y >= 0
}

// AtEnd reports whether a response is at an end of the range, which no finite η of a link with tails reaches.
func (f *Family) AtEnd(y float64) bool { return y == 0 || y == 1 && f.Name == Binomial }

// Start returns a first guess at a row's mean, which is within the range. The overall mean sets the scale.
func (f *Family) Start(y, overall float64) float64 {
	if f.Name == Binomial {
		return (y + 0.5) / 2
	}
	return (y + overall) / 2
}

// law returns the functions of the family.
func (f *Family) law() law {
	switch {
	case f.Name == Binomial:
		return binomial{}
	case !math.IsInf(f.Theta, 1):
		return negativeBinomial{f}
	case f.Power == 1:
		return poisson{}
	case f.Power == 2:
		return gamma{}
	}
	return tweedie{f}
}

// Saturated returns the log-likelihood of responses that are their own means. That of any means is this less deviance/2φ.
// It is NaN for the Tweedie family, whose density has no closed form. The weights include any trials, and both may be nil.
func (f *Family) Saturated(y, trials, weights []float64) (sum float64) {
	switch {
	case f.Name == Tweedie:
		return math.NaN()
	case f.Name == Binomial && trials == nil:
		return 0
	}
	law := f.law()
	if law == (poisson{}) && weights == nil { // a call for each row would cost more than the look-up
		for _, y := range y {
			sum += logOfOwnMean(y)
		}
		return sum
	}
	for r, y := range y {
		sum += orOne(weights, r) / orOne(trials, r) * law.saturated(y, orOne(trials, r), f.Dispersion)
	}
	return sum
}

func orOne(values []float64, row int) float64 {
	if values == nil {
		return 1
	}
	return values[row]
}
