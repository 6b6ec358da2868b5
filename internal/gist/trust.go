package gist

import (
	"math"
	"slices"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Grade is how far a model can be relied on.
type Grade int

// The grades, from the worst. Only rows that a model did not learn from can show it to be Sound.
const (
	Useless Grade = iota
	Doubtful
	Untested
	Sound
)

// Trust is a grade, with the advice that follows from it and the reason for it.
type Trust struct {
	Grade          Grade
	Advice, Reason string
}

var advice = [...]string{
	Useless: "Do not rely on it", Doubtful: "Use it with care", Untested: "Promising, but not yet tested", Sound: "You can rely on it",
}

func graded(grade Grade, reason string) Trust { return Trust{grade, advice[grade], reason} }

const (
	// Under the least skill, a model takes 1% off the miss of a guess. Under a fair one, it takes off less than a quarter.
	leastSkill, fairSkill = 0.02, 0.44
	// A finding that is more likely than this by chance is none, and one that is less likely than that is firm.
	likelyChance, remoteChance = 0.05, 0.001
)

// trust grades a fit. A fan has the grade of the middle one of its quantiles, in order of their grades, unless one failed its test.
func (s *subject) trust() Trust {
	if s.fan == nil {
		return s.ownTrust()
	}
	var all []Trust
	for _, member := range s.fan {
		if member.failedTest() {
			return member.ownTrust()
		}
		all = append(all, member.ownTrust())
	}
	slices.SortStableFunc(all, func(a, b Trust) int { return int(a.Grade - b.Grade) })
	return all[(len(all)-1)/2]
}

func (s *subject) ownTrust() Trust {
	var unfinished string // which may be why it is weak, whatever the data hold
	if !s.fit.Solver.Converged && s.ownSkill() < fairSkill {
		unfinished = " Its learning may have stopped too early."
	}
	if reason := s.whyUseless(); reason != "" {
		return graded(Useless, reason+unfinished)
	}
	if reason := s.whyDoubtful(); reason != "" {
		return graded(Doubtful, reason+unfinished)
	}
	if math.IsNaN(s.heldOutSkill()) {
		return graded(Untested, "It fits the rows that it learned from, but has not been tried on any others.")
	}
	const heldUp = "It held up on rows that it had not seen. "
	isDate := func(in regress.Input) bool { return in.Kind == table.Time }
	switch {
	case s.fit.Future != nil || s.core.Forecasts():
		return graded(Sound, heldUp+"Allow for its typical miss, and for the future being unlike the past.")
	case slices.ContainsFunc(s.model.Inputs(), isDate):
		return graded(Sound, heldUp+"Allow for its typical miss, and keep to the dates in the data.")
	}
	return graded(Sound, heldUp+"Allow for its typical miss, and keep to cases like those in the data.")
}

func (s *subject) verdictIs(kind string) bool {
	return s.fit.Verdict != nil && s.fit.Verdict.Kind == kind
}

// foundNothing reports whether chance could account for all that the model learned.
func (s *subject) foundNothing() bool {
	return s.verdictIs(summary.NothingFound) || !s.verdictIs(summary.Sound) && s.chance() > likelyChance
}

// whyUseless returns "" if the model clearly beats a guess.
func (s *subject) whyUseless() string {
	weak := s.skill() < leastSkill
	switch {
	case s.failedTest():
		return "It failed the test: on the test rows it does far worse than it should."
	case len(probe.Predictors(s.core)) == 0 && !s.verdictIs(summary.NothingFound):
		return "It uses no input, and so predicts the same for every row."
	case s.ownSkill() > fairSkill && (weak || s.foundNothing()):
		return "It fits its own rows, but that may be all luck. On new rows, expect no better than " + s.guess() + "."
	case s.foundNothing():
		return "It found no pattern beyond chance, and does no better than " + s.guess() + "."
	case weak:
		return "Its predictions are hardly better than " + s.guess() + "."
	}
	return ""
}

// whyDoubtful returns the chief reason for care, or "" if there is none.
func (s *subject) whyDoubtful() string {
	f := &s.fit
	m := s.measure()
	switch {
	case math.IsNaN(s.skill()):
		return "The data are too few, or too alike, to tell whether it has learned anything."
	case f.Family != nil && f.Family.Separation != nil:
		return "Some inputs give the outcome away on these rows, so it is surer than it should be."
	case s.verdictIs(summary.OverFitted):
		return "It has learned some accidents of its own rows, and does much worse on others."
	case s.verdictIs(summary.UnderFitted) || f.Checks.Concerned(summary.Curvature):
		return "It misses part of the pattern, so it runs too high for some cases and too low for others."
	case s.skill() < fairSkill:
		return "It is only a rough guide: most of what moves " + s.quantity() + " is beyond it."
	case f.Checks.NeighboursAlike():
		return "Its misses come in runs, so on a new period or group it may do worse than it seems to."
	case f.Checks.Concerned(summary.Influence) || f.Checks.Concerned(summary.StrayValue) || f.Robust != nil && f.Robust.Misled:
		return "A few unusual rows may be swaying it. Have them checked for mistakes."
	case s.verdictIs(summary.Unproven) || f.Verdict == nil && s.chance() > remoteChance:
		return "It looks useful, but the evidence is too thin to rule out luck."
	case m.source == testRows && f.Quantile == nil && m.size > m.guess:
		return "On the test rows, it does no better than their own average would."
	case !f.Solver.Converged && math.IsNaN(s.heldOutSkill()):
		return "Its learning may have stopped early, and it has not been tried on new rows."
	}
	return ""
}
