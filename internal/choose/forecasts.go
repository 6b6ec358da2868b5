package choose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// dateTerm returns the position of the term that the folds follow, or −1 if there is none.
func (l *ladder) dateTerm() int {
	date, found := l.Timeline()
	return slices.IndexFunc(l.terms, func(t term) bool { return found && t.text == formula.QuoteName(date.Name) })
}

// addForecasts adds each trend, with and without seasons, for the response and for its logarithm.
// It reports whether those are all that is worth trying, as they are for the future of a date alone.
//
// On the future, other variants keep the date straight, since a curve would carry its last bend into the future.
func (l *ladder) addForecasts(response term) (enough bool) {
	at := l.dateTerm()
	if at < 0 {
		return false
	}
	if l.Future {
		l.terms[at].distinct = 2
	}
	if !l.forecastable() {
		return false
	}
	others := slices.Delete(slices.Clone(l.terms), at, at+1)
	right := func(spell func(term) string) string {
		parts := []string{l.terms[at].text}
		for _, t := range others {
			parts = append(parts, spell(t))
		}
		return " ~ " + strings.Join(parts, " + ")
	}
	forms := []struct{ prefix, left string }{{"", response.text}, {loggedPrefix, "log(" + response.text + ")"}}
	if !l.positive() {
		forms = forms[:1]
	}
	before := len(l.entries)
	for _, form := range forms {
		plain := form.left + right(func(t term) string { return t.text })
		for i, seasons := range l.seasonChoices() {
			for _, trend := range l.trendChoices() {
				l.addForecast(form.prefix+"as given", plain, trend, seasons)
			}
			curved := form.left + right(func(t term) string { return t.curve("spline", 4) })
			if i == 0 && curved != plain {
				l.addForecast(form.prefix+"splines", curved, fit.DriftTrend, seasons)
			}
		}
	}
	return l.Future && len(others) == 0 && len(l.entries) > before
}

// forecastable reports whether a forecast goes with the rest of what was asked for.
func (l *ladder) forecastable() bool {
	options := l.base.Options
	options.StdErrors = ""
	return l.base.Design.Intercept && len(options.Given()) == 0
}

// positive reports whether the response is a column that has a logarithm.
func (l *ladder) positive() bool {
	d := l.base.Design
	y := d.Target()
	return y.IsColumn() && l.Survey.ExtentsOf(d.Inputs[y.Input():][:1])[0].Low > 0
}

func (l *ladder) trendChoices() []string {
	const fewDates = 12 // which cannot show whether a slope fades
	if len(l.Dates()) < fewDates {
		return []string{fit.LevelTrend, fit.DriftTrend}
	}
	return []string{fit.LevelTrend, fit.DampedTrend, fit.DriftTrend}
}

// seasonChoices returns all the seasons that the dates allow, and then none.
// A season's size is estimated, so one that the series lacks does little harm beside one that it has.
func (l *ladder) seasonChoices() [][]string {
	dates := l.Dates()
	var all []string
	for _, season := range l.Spacing().Seasons(dates[len(dates)-1] - dates[0]) {
		all = append(all, season.Name)
	}
	if all == nil {
		return [][]string{{fit.NoSeasons}}
	}
	return [][]string{all, {fit.NoSeasons}}
}

// addForecast adds one, unless it is too wide for the rows.
func (l *ladder) addForecast(name, text, trend string, seasons []string) {
	recipe := l.base.Design.Recipe
	if offset := l.base.Design.OffsetLabel(); offset != "" {
		text += " + " + offset
	}
	recipe.Formula, recipe.Dot = text, nil
	d, err := design.New(recipe)
	if err != nil {
		return // past a limit
	}
	layout, err := l.Survey.Layout(d)
	if err != nil || int64(layout.Width()) > min(max(l.Survey.Rows/3, 3), widest) {
		return
	}
	options := l.base.Options
	options.Trend, options.Seasons = trend, seasons
	options.TunedOnce = true
	l.entries = append(l.entries, Entry{Name: nameOr(name, d.Formula) + options.Suffix(), Design: d, Options: options, Invented: true})
}

// weighForecast goes by the forward errors alone. They always exceed those on the rows that are past, so that gap is no fault.
func (e Evidence) weighForecast(s *summary.Fit) ruling {
	figures := fmt.Sprintf("Forecasting later dates from earlier ones, its RMSE%s is %s, where the series strays %s from its mean.",
		units(s), words.Number(e.cvError, 3), words.Number(e.meanError, 3))
	const fewestRows = 6
	if s.CV != nil && s.CV.Rows < fewestRows {
		return ruling{summary.Unproven, figures + " That rests on " + words.Count(s.CV.Rows, "held-out row") + ", too few to judge it by.", true}
	}
	if e.cvError+e.cvStdError < e.meanError {
		return ruling{summary.Sound, figures + " That holds for as long as the series behaves as it has.", true}
	}
	return ruling{summary.Unproven, figures + " So little of it can be foreseen: go by the intervals, and not by the forecast alone.", true}
}

// LookForward gives the winner's final model its forward errors, if the folds were the future.
func (c *Contest) LookForward(final *model.Model) error {
	trial := c.Winner().Trial
	if !trial.Future {
		return nil
	}
	unseen, err := trial.Unseen()
	if err != nil {
		return err
	}
	return final.LearnForward(trial.Training, unseen)
}

// Future describes folds that hold out the latest dates. It is nil for any others.
func Future(t *rows.Training) *summary.Future {
	if !t.Future {
		return nil
	}
	date, _ := t.Timeline()
	return &summary.Future{Date: date.Name, From: table.FormatDays(t.Folds.Starts[0])}
}

// retune fits a winning forecast's folds again, each with a pace of change of its own, since the one that
// ranked them had seen the future. On a long series those few numbers gain nothing by that, and take long to find.
func (c *Contest) retune(ctx context.Context, trial *validate.Trial) (*validate.Trial, error) {
	const longSeries = 1000
	if !c.Winner().Options.TunedOnce || len(c.Training.Dates()) > longSeries {
		return trial, nil
	}
	return trial.Try(ctx, trial.Splits)
}
