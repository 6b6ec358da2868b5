package bind

import (
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// Input is a column of the table, and how it is read.
type Input struct {
	Name string    `json:"name"`
	Kind read.Kind `json:"kind"`
	// Lag, unless 0, takes the value so many rows earlier, among the rows that agree on the columns By.
	Lag int  `json:"-"`
	By  List `json:"-"`
	// Among is set for text that is only compared. It lists the levels that it is compared with, and all others are one.
	Among List `json:"-"`
	// Sigma is set for a column of standard deviations that is read as weights, 1/σ².
	Sigma bool `json:"-"`
}

// Label returns the input as a formula spells it, without backticks around a lone name.
func (in Input) Label() string {
	if in.Lag == 0 {
		return in.Name
	}
	label := fmt.Sprintf("lag(%s, %d", formula.QuoteName(in.Name), in.Lag)
	by := in.By.Items()
	for k, name := range by {
		by[k] = formula.QuoteName(name)
	}
	switch len(by) {
	case 0:
		return label + ")"
	case 1:
		return label + ", by=" + by[0] + ")"
	}
	return label + ", by=c(" + strings.Join(by, ", ") + "))"
}

// The levels of an input that is only compared, after those that it is compared with.
const (
	OtherLevel   = "(other)"
	MissingLevel = "(missing)"
)

// NewLevel is the last level of a random intercept. It stands for any that the training rows lacked.
const NewLevel = "(new level)"

// List is some texts, in a form that == compares. The zero value is no list, which is not an empty one.
type List string

// ListOf returns the list of some texts.
func ListOf(items ...string) List {
	text, _ := json.Marshal(append([]string{}, items...)) // strings cannot fail
	return List(text)
}

// Items returns the texts.
func (l List) Items() (items []string) {
	_ = json.Unmarshal([]byte(l), &items) // no list has none
	return items
}

// Normalise returns the one spelling of a level that a model keeps.
func Normalise(level string, foldCase bool) string {
	if foldCase {
		return read.Fold(level)
	}
	return norm.NFC.String(level)
}
