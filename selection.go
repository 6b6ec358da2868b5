package regress

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// selection is the state of a Select.
type selection struct {
	spec     Spec // for what all the candidates share
	data     *dataset.Dataset
	warnings []string
	contest  choose.Contest
	folds    int
	best     *Model

	unchecked bool // the best is to have no diagnostics
}

func (s *selection) run(ctx context.Context, specs []Spec) (err error) {
	if err := s.enter(ctx, specs); err != nil {
		return err
	}
	if err := s.compare(ctx); err != nil || s.spec.Test.IsZero() {
		return err
	}
	data, err := open(ctx, s.spec.Test, s.spec.Threads)
	if err != nil {
		return err
	}
	defer data.Close()
	record, err := s.test(ctx, data)
	if err == nil {
		record()
	}
	return err
}

// compare ranks the entries, and refits the best.
func (s *selection) compare(ctx context.Context) (err error) {
	if err := s.survey(ctx); err != nil {
		return err
	}
	defer s.contest.Close()
	if err := s.contest.Run(ctx); err != nil {
		return err
	}
	if err := s.refit(ctx); err != nil {
		return err
	}
	s.folds = len(s.contest.Entries[0].Trial.Splits)
	s.best.history.Candidates = s.contest.Table
	return s.illustrate(ctx)
}

// enter makes an entry of each spec. A response of 0 and 1 is binomial, unless a method was asked for that no family goes with.
func (s *selection) enter(ctx context.Context, specs []Spec) error {
	if err := s.enterAsGiven(ctx, specs); err != nil {
		return err
	}
	binomials := vary(specs, []Family{Binomial}, func(s *Spec, f Family) { s.Family = f })
	response := s.contest.Entries[0].Design.Response
	settled := s.spec.Family == Gaussian || response.Family != nil || response.Transformed()
	if settled || slices.ContainsFunc(binomials, func(s Spec) bool { return s.check() != nil }) {
		return nil
	}
	binary, err := s.data.IsBinary(ctx, s.contest.Entries[0].Design)
	if err != nil || !binary {
		return err
	}
	s.contest.Entries = nil
	return s.enterAsGiven(ctx, binomials)
}

func (s *selection) enterAsGiven(ctx context.Context, specs []Spec) (err error) {
	var d *design.Design
	for i, spec := range specs {
		if i == 0 || spec.Formula != specs[i-1].Formula {
			if d, s.warnings, err = spec.shared(len(specs)).design(ctx, s.data); err != nil {
				return err
			}
		}
		options := spec.options()
		options.FamilyRecipe = d.FamilyRecipe // the response may have decided it
		s.contest.Entries = append(s.contest.Entries, choose.Entry{Name: d.Formula + options.Suffix(), Design: d, Options: options})
		if first := s.contest.Entries[0].Design; !d.SameQuantity(first) {
			return fit.Refuse("select", "compares models of one response, but %s and %s differ", first.Target().Label, d.Target().Label)
		}
	}
	return nil
}

// shared returns the spec of one of so many candidates, less what is only for the penalties that will be proposed.
func (s *Spec) shared(candidates int) *Spec {
	own := *s
	own.NoScale = s.NoScale && !proposes(candidates, s.options())
	return &own
}

// survey makes the folds and, given one formula and no method, proposes the entries.
func (s *selection) survey(ctx context.Context) (err error) {
	c := &s.contest
	c.Registry, c.Gaussian = kinds.All, s.spec.Family == Gaussian
	proposed := proposes(len(c.Entries), c.Entries[0].Options)
	request := s.spec.request()
	request.Validate, request.Again = true, true
	request.Future = true
	request.Census = proposed
	for _, entry := range c.Entries {
		_, demand, err := entry.Estimator(kinds.All)
		if err != nil {
			return err
		}
		demand.RowsIfWide = demand.RowsIfWide || proposed // the penalties that will be proposed need the rows of a wide table
		request.Demands = append(request.Demands, demand)
	}
	c.Training, err = rows.Survey(ctx, s.data, request)
	if err != nil || !proposed {
		return err
	}
	c.Base = &c.Entries[0]
	c.Entries, err = choose.Ladder(c.Training, *c.Base)
	return err
}

// refit fits the winner to all the rows, and gives it the verdict of the comparison.
func (s *selection) refit(ctx context.Context) error {
	cv, evidence, err := s.contest.Judge(ctx)
	if err != nil {
		return err
	}
	if s.best, err = s.fitWinner(ctx); err != nil {
		return err
	}
	if optimism := s.contest.Optimism; optimism > 1 {
		s.best.core.Optimism, s.best.summary.Optimism = optimism, optimism
	}
	if err := s.contest.LookForward(s.best.core); err != nil {
		return err
	}
	s.best.summary.Future = choose.Future(s.contest.Training)
	s.best.addVerdict(cv, evidence)
	return nil
}

// fitWinner fits it as Fit would, unless it is a net that the contest has tuned, or an average.
func (s *selection) fitWinner(ctx context.Context) (*Model, error) {
	winner := s.contest.Winner()
	f := finisher{options: winner.Options, selected: true, warnings: s.warnings, unchecked: s.unchecked}
	if f.options.StdErrors != "" && (s.contest.Tuned() || !kinds.All.For(f.options).Takes(fit.StdErrors)) {
		f.options.StdErrors = ""
		f.warnings = append(slices.Clip(f.warnings), "the best model has no standard errors, so --se does not apply; use fit for one that has")
	}
	if s.contest.Tuned() {
		final, err := s.contest.Final(ctx)
		if err != nil {
			return nil, err
		}
		f.trial = winner.Trial
		return f.finish(ctx, final.Estimator, final.Data)
	}
	if err := s.contest.Close(); err != nil { // the fit keeps its own copy of the rows
		return nil, err
	}
	request := s.spec.request()
	request.Validate = false // the comparison has validated it
	request.Future = s.contest.Training.Future
	request.Related = f.options.Related()
	return fitDesign(ctx, s.data, winner.Design.Clone(), request, f)
}

// models returns those of the entries, with the best one refitted.
func (s *selection) models() []*model.Model {
	models := make([]*model.Model, len(s.contest.Entries))
	for i, entry := range s.contest.Entries {
		models[i] = entry.Model
	}
	models[s.contest.Best] = s.best.core
	return models
}

// illustrate keeps the curve of each candidate, and hands over the sample that was asked for.
func (s *selection) illustrate(ctx context.Context) error {
	if s.spec.Checks != NoChecks && !s.unchecked {
		t := s.contest.Training
		contest := probe.Contest{Models: s.models(), Best: s.contest.Best, Inputs: t.Rules.Inputs, Sample: t.Sample, Extents: t.Tally.Extents}
		s.best.history.Curves = contest.Curves()
	}
	return s.spec.Sampling.deliver(ctx, s.best, s.contest.Training)
}

// test scores every entry on some test rows. It changes nothing until record is called.
func (s *selection) test(ctx context.Context, data *dataset.Dataset) (record func(), err error) {
	scores := make([]summary.Score, len(s.contest.Entries))
	failures := make([]error, len(s.contest.Entries))
	for i, m := range s.models() {
		job := model.Scoring{SkipUnknown: s.spec.SkipUnseen}
		if m == s.best.core {
			job.Interval = model.Interval{Level: s.best.summary.Level, NewRow: true}
		}
		errors, warnings, err := m.ScoreBy(ctx, s.best.core.Loss(), data, job) // under one θ
		if err != nil && (!s.contest.Entries[i].Invented || ctx.Err() != nil) {
			return nil, err
		}
		scores[i], failures[i] = errors.Score(), err
		scores[i].Warnings = warnings
	}
	return func() { s.recordTest(scores, failures) }, nil
}

func (s *selection) recordTest(scores []summary.Score, failures []error) {
	for i, score := range scores {
		if failures[i] == nil {
			s.contest.Table[i].TestRMSE = score.RMSE
		}
		if failures[i] == nil && score.Robust != nil {
			s.contest.Table[i].Robust.Test = score.Robust.RMSE
		}
		if failures[i] == nil && s.contest.Table[i].Deviances != nil {
			s.contest.Table[i].Deviances.Test = score.Deviance.Mean
		}
		if failures[i] == nil && s.contest.Table[i].Pinballs != nil {
			s.contest.Table[i].Pinballs.Test = score.Pinball.Mean
		}
	}
	if err := failures[s.contest.Best]; err != nil { // such as the logarithm of a test value that is not positive
		s.best.warn("the best model has no test error: " + err.Error())
		s.best.summary.Verdict = choose.Untestable(s.best.summary.Verdict)
		return
	}
	s.best.addTest(scores[s.contest.Best])
}
