package plot

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
)

// Scale says how an axis is spaced.
type Scale string

// The scales. On a log axis, an x of 0 stands apart before a break, as a control does among doses.
// Any other point that is not positive is left out, and counted in the picture's note.
const (
	Linear Scale = "linear"
	Log    Scale = "log"
)

func (s Scale) check(option string) error {
	if s != "" && s != Linear && s != Log {
		return badOption(option, "must be linear or log, but is %q", s)
	}
	return nil
}

// direction is one of a panel's two axes, with the options that change it.
type direction struct {
	scale, label string
	axis         func(*chart.Panel) *chart.Axis
	values       func(chart.Mark) []float64
	grid         func(*chart.Field) []float64
}

var (
	across = direction{
		scale: "--xscale", label: "--xlabel",
		axis:   func(p *chart.Panel) *chart.Axis { return &p.X },
		values: func(m chart.Mark) []float64 { return m.X },
		grid:   func(f *chart.Field) []float64 { return f.X },
	}
	upward = direction{
		scale: "--yscale", label: "--ylabel",
		axis:   func(p *chart.Panel) *chart.Axis { return &p.Y },
		values: heights,
		grid:   func(f *chart.Field) []float64 { return f.Y },
	}
)

// relabel gives every panel's axis a label, unless that is empty.
func (d direction) relabel(panels []chart.Panel, label string) error {
	if label == "" {
		return nil
	}
	labels := slices.Compact(each(panels, func(p chart.Panel) string { return d.axis(&p).Label }))
	if len(labels) > 1 {
		return badOption(d.label, "names one axis, but the panels have %s; leave it out or, for effects, pick one with --along",
			words.List(labels))
	}
	for i := range panels {
		d.axis(&panels[i]).Label = label
	}
	return nil
}

// rescale puts an axis on a scale, in each panel that can take it. The empty scale changes none.
func (d direction) rescale(panels []chart.Panel, scale Scale) error {
	taken := false
	for i := range panels {
		switch axis := d.axis(&panels[i]); {
		case scale == Linear && axis.Scale == chart.Log:
			axis.Scale = chart.Linear
		case scale == Log && d.takesLog(&panels[i]):
			axis.Scale, taken = chart.Log, true
		}
	}
	if scale == Log && !taken {
		return badOption(d.scale, "can be log only for positive numbers, and this picture has names, dates or other numbers there; leave it out")
	}
	d.coverPositives(panels)
	return nil
}

func (d direction) takesLog(p *chart.Panel) bool {
	switch axis := d.axis(p); {
	case axis.Names != nil || axis.Scale == chart.Time:
		return false
	case p.Field != nil:
		return d.grid(p.Field)[0] > 0
	}
	return finite(leastPositive(each(p.Marks, d.values)...))
}

// coverPositives has each log axis that was to reach 0 or less reach the least positive value of any panel, so that they still line up.
func (d direction) coverPositives(panels []chart.Panel) {
	var points, curves []float64
	for _, p := range panels {
		for _, m := range p.Marks {
			if m.Shape.Symbol() {
				points = append(points, d.values(m)...)
			} else {
				curves = append(curves, d.values(m)...)
			}
		}
	}
	least := leastPositive(points)
	if math.IsNaN(least) {
		least = leastPositive(curves)
	}
	for i := range panels {
		axis := d.axis(&panels[i])
		if low, _ := extent(axis.Cover); axis.Scale == chart.Log && low <= 0 {
			axis.Cover = append(slices.Clip(axis.Cover), least)
		}
	}
}

// leastPositive returns NaN if there is none.
func leastPositive(values ...[]float64) float64 {
	least, _ := extent(filter(slices.Concat(values...), func(x float64) bool { return x > 0 }))
	return least
}

// unplacedNote counts the points that have no place on their log axes.
func unplacedNote(panels []chart.Panel) string {
	unplaced := 0
	for _, p := range panels {
		zeroHasPlace := p.ZeroStandsApart()
		for _, m := range filter(p.Marks, func(m chart.Mark) bool { return m.Shape.Symbol() }) {
			for i, x := range m.X {
				if p.X.Scale == chart.Log && (x < 0 || x == 0 && !zeroHasPlace) || p.Y.Scale == chart.Log && m.Y[i] <= 0 {
					unplaced++
				}
			}
		}
	}
	if unplaced == 0 {
		return ""
	}
	return fmt.Sprintf("The log scale leaves out %s of 0 or less. ", words.Count(unplaced, "point"))
}
