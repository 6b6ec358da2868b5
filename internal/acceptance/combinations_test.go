package acceptance

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// The command's tests cross every kind with every flag. These hold the library to the same refusals, in its own words.

const fiveRows = "x,y\n1,2\n2,3\n3,7\n4,8\n5,11\n"

func TestOptionsThatDoNotCombineAreRefusedBeforeTheTableIsOpened(t *testing.T) {
	absent := table.File("absent.csv")
	fit := func(spec regress.Spec) error {
		_, err := regress.Fit(t.Context(), absent, spec)
		return err
	}
	textbook := regress.Descent{Rate: new(0.1), Epochs: new(2)}
	ridge := fitSpec(t, text(fiveRows), regress.Spec{Ridge: regress.Lambda(1)})
	_, levelAlone := ridge.Predict(t.Context(), absent, regress.PredictOptions{Level: 0.5})
	_, noErrors := ridge.AverageEffects(t.Context(), absent, regress.EffectOptions{Of: "x", Level: 0.5})

	for want, err := range map[string]error{
		"Spec.Link is for a family":             fit(regress.Spec{Formula: "y ~ x | g", Link: regress.Log}),
		"Spec.Link does not go with instrument": fit(regress.Spec{Formula: "y ~ 1 | x ~ z", Link: regress.Log}),
		"add Spec.Hidden":                       fit(regress.Spec{Family: regress.Poisson, Activation: "tanh"}),
		"does not go with Spec.Hidden":          fit(regress.Spec{Formula: "y ~ x | g", Hidden: []int{2}}),
		"Spec.Ridge auto needs a search":        fit(regress.Spec{Hidden: []int{2}, Ridge: regress.Auto(), Descent: textbook}),
		"Spec.Missing fill does not go":         fit(regress.Spec{Formula: "y ~ 1 | x ~ z", Missing: regress.FillMissing}),
		"add PredictOptions.Interval":           levelAlone,
		"no standard errors":                    noErrors,
	} {
		if !errors.Is(err, regress.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestOnlyAnIdleOptionIsWarnedOf(t *testing.T) {
	inOrder := regress.Descent{NoShuffle: true}
	for i, c := range []struct {
		spec regress.Spec
		idle bool
	}{
		{regress.Spec{NoScale: true}, true},
		{regress.Spec{NoScale: true, Ridge: regress.Lambda(0)}, false}, // as one of several values
		{regress.Spec{Solver: regress.GD, Descent: inOrder}, true},
		{regress.Spec{Solver: regress.SGD, Descent: inOrder}, false},
		{regress.Spec{SkipUnseen: true}, true},
		{regress.Spec{SkipUnseen: true, Test: text(fiveRows)}, false},
	} {
		warnings := fitSpec(t, text(fiveRows), c.spec).Summary().Warnings
		warned := slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, "changes nothing") })
		if warned != c.idle {
			t.Errorf("case %d has the warnings %q", i, warnings)
		}
	}
}
