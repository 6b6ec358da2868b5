// Package kinds lists the kinds of model. It is the only package that imports them all.
package kinds

import (
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/average"
	"github.com/regress/regress/internal/fit/bounded"
	"github.com/regress/regress/internal/fit/curve"
	"github.com/regress/regress/internal/fit/forecast"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/fit/net"
	"github.com/regress/regress/internal/fit/ols"
	"github.com/regress/regress/internal/fit/panel"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/fit/penglm"
	"github.com/regress/regress/internal/fit/quantile"
	"github.com/regress/regress/internal/fit/robust"
	"github.com/regress/regress/internal/fit/sgd"
	"github.com/regress/regress/internal/fit/smooth"
)

// All is every kind of model. The first that the options ask for is taken, and the last is the default.
var All = append(fit.Registry{average.KindOf(Single)}, Single...)

// Single is those that options can ask for. An average is made of some of them.
var Single = fit.Registry{
	quantile.Kind,
	forecast.Kind,
	curve.Kind,
	smooth.Kind,
	panel.TwoStage,
	net.Kind,
	robust.Ridge,
	robust.Kind,
	penglm.Kind,
	glm.Kind,
	panel.Absorbed,
	sgd.Kind,
	penalised.Kind,
	bounded.Kind,
	ols.Kind,
}
