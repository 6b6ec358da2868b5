package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// cut binds R's cut(x, breaks, labels, include.lowest, right). The intervals have the codes 1, 2, and so on.
// A value that lies in none is missing.
func (b *Binder) cut(args []*formula.Expr) (Expression, error) {
	x, err := b.Expression(args[0])
	if err != nil {
		return x, err
	}
	breaks, names, err := b.breaks(args[0], args[1], x)
	if err != nil {
		return x, err
	}
	closed, err := b.flag(args[3], false)
	if err != nil {
		return x, err
	}
	right, err := b.flag(args[4], true)
	if err != nil {
		return x, err
	}
	labels := intervalLabels(names, right, closed)
	if args[2] != nil {
		if labels, err = b.cutLabels(args[2], len(labels)); err != nil {
			return x, err
		}
	}
	levels := &Levels{Names: append([]string{""}, labels...), Ordered: true}
	return Expression{Node: arith.Cut(x.Node, breaks, right, closed), Levels: levels}, nil
}

// breaks returns those of a cut, in order, and how each is written.
func (b *Binder) breaks(argument, e *formula.Expr, x Expression) (breaks []float64, names []string, err error) {
	if e.Op == formula.Number || e.Op == formula.Range {
		return b.evenBreaks(argument, e)
	}
	if breaks, err = b.Values(e, x); err != nil {
		return nil, nil, err
	}
	slices.Sort(breaks)
	if len(breaks) < 2 || math.IsNaN(breaks[0]) || len(slices.Compact(slices.Clone(breaks))) < len(breaks) {
		return nil, nil, b.Formula.Errorf(e, "cut() needs 2 breaks or more, all different, as in c(0, 18, 65, Inf)")
	}
	_, isTime := b.timeOf(x.Node)
	for _, value := range breaks {
		name := strings.TrimPrefix(strconv.FormatFloat(value, 'f', -1, 64), "+")
		if isTime && !math.IsInf(value, 0) {
			name = read.FormatDays(value)
		}
		names = append(names, name)
	}
	return breaks, names, nil
}

// evenBreaks divides the range of an argument equally. As in R, the ends move out by a thousandth of it.
func (b *Binder) evenBreaks(argument, count *formula.Expr) (breaks []float64, names []string, err error) {
	const most = 1000
	n, err := b.Whole(count, "number of intervals", 2, most)
	if err != nil {
		return nil, nil, err
	}
	s, err := b.statistic(argument)
	if err != nil {
		return nil, nil, err
	}
	span := s.High - s.Low
	for k := range n + 1 {
		breaks = append(breaks, s.Low+float64(float64(k)*(span/float64(n))))
	}
	breaks[0], breaks[n] = s.Low-span/1000, s.High+span/1000
	for digits := 3; digits <= 17; digits++ { // until the names differ
		names = names[:0]
		for _, value := range breaks {
			names = append(names, words.Number(value, digits))
		}
		if len(slices.Compact(slices.Clone(names))) == len(names) {
			return breaks, names, nil
		}
	}
	return nil, nil, b.Formula.Errorf(argument, "%s is constant, and cannot be cut; leave it out", argument)
}

// intervalLabels returns labels such as (0,18]. Closed takes in the one end that no interval holds.
func intervalLabels(breaks []string, right, closed bool) []string {
	labels := make([]string, len(breaks)-1)
	for k := range labels {
		from, to := "(", ")"
		if !right || closed && k == 0 {
			from = "["
		}
		if right || closed && k == len(labels)-1 {
			to = "]"
		}
		labels[k] = from + breaks[k] + "," + breaks[k+1] + to
	}
	return labels
}

func (b *Binder) cutLabels(e *formula.Expr, count int) (labels []string, err error) {
	for _, item := range items(e) {
		label, err := b.Level(item)
		if err != nil {
			return nil, err
		}
		if label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(labels) != count || len(items(e)) != count {
		return nil, b.Formula.Errorf(e, "give one label for each of the %d intervals, all different", count)
	}
	return labels, nil
}
