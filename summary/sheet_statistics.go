package summary

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// statistic is a line of a comparison.
type statistic struct {
	name string
	of   func(*Fit) cell
}

// sheetStatistics are the lines under the terms of a comparison. One that is empty for every fit is left out.
var sheetStatistics = []statistic{
	{"Rows", func(s *Fit) cell { return cell{text: words.Whole(s.Rows), number: true} }},
	{"R²", func(s *Fit) cell { return only(s.Intercept && s.Family == nil, shareCell(s.RSquared)) }},
	{"R² (uncentred)", func(s *Fit) cell { return only(!s.Intercept && s.Family == nil, shareCell(s.RSquared)) }},
	{"Adjusted R²", func(s *Fit) cell { return shareCell(s.AdjRSquared) }},
	{"Within R²", func(s *Fit) cell { return shareCell(*cmp.Or(s.WithinRSquared, new(math.NaN()))) }},
	{"Deviance", func(s *Fit) cell { return numberCell(cmp.Or(s.Family, &noFamily).Deviance) }},
	{"Log-likelihood", func(s *Fit) cell { return numberCell(cmp.Or(s.Family, &noFamily).LogLikelihood) }},
	{"Theta", func(s *Fit) cell { return numberCell(cmp.Or(s.Family, &noFamily).Theta) }},
	{"Held-out mean deviance", func(s *Fit) cell { return numberCell(s.HeldOutDeviance()) }},
	{"CV mean deviance", func(s *Fit) cell { return numberCell(s.CV.meanDeviance()) }},
	{"Test mean deviance", func(s *Fit) cell { return numberCell(s.Test.meanDeviance()) }},
	{"Pseudo R²", func(s *Fit) cell { return shareCell(cmp.Or(s.Quantile, &noQuantile).PseudoRSquared) }},
	{"Pinball loss", func(s *Fit) cell { return numberCell(cmp.Or(s.Quantile, &noQuantile).Pinball) }},
	{"CV pinball loss", func(s *Fit) cell { return numberCell(s.CV.pinball()) }},
	{"Test pinball loss", func(s *Fit) cell { return numberCell(s.Test.pinball()) }},
	{"Scale", func(s *Fit) cell { return numberCell(cmp.Or(s.Robust, &noRobust).Scale) }},
	{"Robust R²", func(s *Fit) cell { return shareCell(cmp.Or(s.Robust, &noRobust).RSquared) }},
	{"Outliers", func(s *Fit) cell {
		return only(s.Robust != nil, cell{text: words.Whole(cmp.Or(s.Robust, &noRobust).Outliers.Count), number: true})
	}},
	{"χ²", func(s *Fit) cell { return numberCell(cmp.Or(s.Misfit, &noMisfit).ChiSquared) }},
	{"Reduced χ²", func(s *Fit) cell { return numberCell(cmp.Or(s.Misfit, &noMisfit).Reduced) }},
	{"RMSE", func(s *Fit) cell { return only(s.Quantile == nil, numberCell(s.RMSE)) }},
	{"Held-out RMSE", func(s *Fit) cell { return numberCell(s.HeldOutRMSE()) }},
	{"CV robust RMSE", func(s *Fit) cell { return numberCell(s.CV.robustRMSE()) }},
	{"Test robust RMSE", func(s *Fit) cell { return numberCell(s.Test.robustRMSE()) }},
	{"CV RMSE", func(s *Fit) cell { return only(s.Quantile == nil, scoreCell(s.CV)) }},
	{"Test RMSE", func(s *Fit) cell { return only(s.Quantile == nil, scoreCell(s.Test)) }},
	{"CV and test RMSE of", func(s *Fit) cell { return only(s.CV != nil || s.Test != nil, cell{text: s.Quantity}) }},
	{"Method", func(s *Fit) cell { return cell{text: s.kind()} }},
	{"Ridge", func(s *Fit) cell { return only(s.Ridge > 0, numberCell(s.Ridge)) }},
	{"Lasso", func(s *Fit) cell { return only(s.Lasso > 0, numberCell(s.Lasso)) }},
	{"Bounds", func(s *Fit) cell {
		return cell{text: strings.TrimPrefix(strings.TrimPrefix(s.limits(), ", "), "with ")}
	}},
	{"Weights", func(s *Fit) cell { return cell{text: s.Weights} }},
	{"Errors", func(s *Fit) cell { return only(s.hasErrors(), cell{text: s.errorKind()}) }},
}

// panelStatistics returns a line for each absorbed effect that some fit has, for each smooth, and then for each first stage.
func panelStatistics(entries []entry) []statistic {
	var effects, stages []statistic
	include := func(lines *[]statistic, name string, of func(*Fit) cell) {
		if !slices.ContainsFunc(*lines, func(line statistic) bool { return line.name == name }) {
			*lines = append(*lines, statistic{name, of})
		}
	}
	for _, e := range entries {
		for _, effect := range cmp.Or(e.Absorbed, &Absorbed{}).Effects {
			include(&effects, effect.Name+" effects", func(s *Fit) cell {
				same := func(own AbsorbedEffect) bool { return own.Name == effect.Name }
				if s.Absorbed != nil && slices.ContainsFunc(s.Absorbed.Effects, same) {
					return cell{text: "yes"}
				}
				return cell{text: "no"}
			})
		}
		for _, smooth := range e.Smooths {
			name, _ := smooth.size()
			include(&effects, name, func(s *Fit) cell {
				if k := slices.IndexFunc(s.Smooths, func(own Smooth) bool { return own.Term == smooth.Term }); k >= 0 {
					_, size := s.Smooths[k].size()
					return numberCell(size)
				}
				return cell{}
			})
		}
		for _, first := range e.FirstStages {
			include(&stages, "First-stage F, "+first.Response, func(s *Fit) cell {
				if k := slices.IndexFunc(s.FirstStages, func(own FirstStage) bool { return own.Response == first.Response }); k >= 0 {
					return numberCell(s.FirstStages[k].F)
				}
				return cell{}
			})
		}
	}
	return append(effects, stages...)
}

func statisticItems(entries []entry) (lines []item) {
	for _, statistic := range append(panelStatistics(entries), sheetStatistics...) {
		stacks := make([]stack, len(entries))
		for i, e := range entries {
			stacks[i].value = statistic.of(e.Fit)
		}
		if slices.ContainsFunc(stacks, func(f stack) bool { return f.value.text != "" }) {
			lines = append(lines, item{statistic.name, stacks})
		}
	}
	return lines
}

func (s *Fit) hasErrors() bool {
	return slices.ContainsFunc(s.Coefficients, func(c Coefficient) bool { return !math.IsNaN(c.StdError) })
}

func only(applies bool, c cell) cell {
	if !applies {
		return cell{}
	}
	return c
}

func numberCell(x float64) cell {
	return only(!math.IsNaN(x), cell{text: unrounded(x, 4), number: true})
}

func shareCell(r float64) cell {
	if r > 0.999 {
		return cell{text: share(r), number: true}
	}
	return numberCell(r)
}

func scoreCell(s *Score) cell {
	if s == nil {
		return cell{}
	}
	return numberCell(s.RMSE)
}
