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
	training *rows.Training
	entries  []choose.Entry
	proposed bool // the entries were proposed by Select, and not given by its caller
	table    []summary.Candidate
	folds    int
	winner   int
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
	if s.table, s.winner, err = choose.Compare(ctx, s.training, kinds.All, s.entries); err != nil {
		return err
	}
	if err := s.refit(ctx); err != nil {
		return err
	}
	s.folds = len(s.entries[0].Trial.Splits)
	s.best.history.Candidates = s.table
	return s.illustrate(ctx)
}

// enter makes an entry of each spec. A response of 0 and 1 is binomial, unless a method was asked for that no family goes with.
func (s *selection) enter(ctx context.Context, specs []Spec) error {
	if err := s.enterAsGiven(ctx, specs); err != nil {
		return err
	}
	binomials := vary(specs, []Family{Binomial}, func(s *Spec, f Family) { s.Family = f })
	response := s.entries[0].Design.Response
	settled := s.spec.Family == Gaussian || response.Family != nil || response.Transformed()
	if settled || slices.ContainsFunc(binomials, func(s Spec) bool { return s.check() != nil }) {
		return nil
	}
	binary, err := s.data.IsBinary(ctx, s.entries[0].Design)
	if err != nil || !binary {
		return err
	}
	s.entries = nil
	return s.enterAsGiven(ctx, binomials)
}

func (s *selection) enterAsGiven(ctx context.Context, specs []Spec) (err error) {
	var d *design.Design
	for i, spec := range specs {
		if i == 0 || spec.Formula != specs[i-1].Formula {
			if d, s.warnings, err = spec.design(ctx, s.data); err != nil {
				return err
			}
		}
		options := spec.options()
		options.FamilyRecipe = d.FamilyRecipe // the response may have decided it
		s.entries = append(s.entries, choose.Entry{Name: d.Formula + options.Suffix(), Design: d, Options: options})
		if first := s.entries[0].Design; !d.SameQuantity(first) {
			return fit.Refuse("select", "compares models of one response, but %s and %s differ", first.Target().Label, d.Target().Label)
		}
	}
	return nil
}

// survey makes the folds and, given one formula and no method, proposes the entries.
func (s *selection) survey(ctx context.Context) (err error) {
	s.proposed = proposes(len(s.entries), s.entries[0].Options)
	request := s.spec.request()
	request.Validate, request.Again = true, true
	request.Census = s.proposed
	for _, entry := range s.entries {
		_, demand, err := entry.Estimator(kinds.All)
		if err != nil {
			return err
		}
		demand.RowsIfWide = demand.RowsIfWide || s.proposed // the penalties that will be proposed need the rows of a wide table
		request.Demands = append(request.Demands, demand)
	}
	s.training, err = rows.Survey(ctx, s.data, request)
	if err != nil || !s.proposed {
		return err
	}
	s.entries, err = choose.Ladder(s.training, s.entries[0])
	return err
}

// refit fits the winner as Fit would, and gives it the verdict of the comparison.
func (s *selection) refit(ctx context.Context) error {
	winner := s.entries[s.winner]
	cv, err := winner.Trial.Outcome(ctx)
	if err != nil {
		return err
	}
	evidence, err := choose.Subject{Candidate: winner.Trial.Candidate, Result: winner.Fit, Model: winner.Model, CV: cv}.Gather(ctx)
	if err != nil {
		return err
	}
	evidence.Selected = true
	evidence.Earned = choose.Earned(s.table, s.winner)
	evidence.Climbing = !s.proposed && choose.Climbing(s.entries, s.table, s.winner)

	f := finisher{options: winner.Options, selected: true, warnings: s.warnings, unchecked: s.unchecked}
	if !kinds.All.For(f.options).Takes(fit.StdErrors) {
		f.options.StdErrors = ""
	}
	request := s.spec.request()
	request.Validate = false // the comparison has validated it
	request.Related = f.options.Related()
	if s.best, err = fitDesign(ctx, s.data, winner.Design.Clone(), request, f); err != nil {
		return err
	}
	s.best.addVerdict(cv, evidence)
	return nil
}

// models returns those of the entries, with the best one refitted.
func (s *selection) models() []*model.Model {
	models := make([]*model.Model, len(s.entries))
	for i, entry := range s.entries {
		models[i] = entry.Model
	}
	models[s.winner] = s.best.core
	return models
}

// illustrate keeps the curve of each candidate, and hands over the sample that was asked for.
func (s *selection) illustrate(ctx context.Context) error {
	if s.spec.Checks != NoChecks && !s.unchecked {
		t := s.training
		contest := probe.Contest{Models: s.models(), Best: s.winner, Inputs: t.Rules.Inputs, Sample: t.Sample, Extents: t.Tally.Extents}
		s.best.history.Curves = contest.Curves()
	}
	return s.spec.Sampling.deliver(ctx, s.best, s.training)
}

// test scores every entry on some test rows. It changes nothing until record is called.
func (s *selection) test(ctx context.Context, data *dataset.Dataset) (record func(), err error) {
	scores := make([]summary.Score, len(s.entries))
	failures := make([]error, len(s.entries))
	for i, m := range s.models() {
		errors, warnings, err := m.ScoreBy(ctx, s.best.core.Loss(), data, s.spec.SkipUnseen, false) // under one θ
		if err != nil && (!s.entries[i].Invented || ctx.Err() != nil) {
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
			s.table[i].TestRMSE = score.RMSE
		}
		if failures[i] == nil && score.Deviance != nil {
			s.table[i].Deviances.Test = score.Deviance.Mean
		}
	}
	if err := failures[s.winner]; err != nil { // such as the logarithm of a test value that is not positive
		s.best.warn("the best model has no test error: " + err.Error())
		s.best.summary.Verdict = choose.Untestable(s.best.summary.Verdict)
		return
	}
	s.best.addTest(scores[s.winner])
}
