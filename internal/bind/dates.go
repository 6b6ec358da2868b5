package bind

import (
	"math"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

var (
	months   = &Levels{Ordered: true, Names: strings.Split(",Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec", ",")}
	weekdays = &Levels{Ordered: true, Names: strings.Split(",Mon,Tue,Wed,Thu,Fri,Sat,Sun", ",")}

	// spelt holds their names in full.
	spelt = map[*Levels][]string{
		months:   strings.Split(",January,February,March,April,May,June,July,August,September,October,November,December", ","),
		weekdays: strings.Split(",Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday", ","),
	}
)

func datePart(op expr.Op, levels *Levels) func(*Binder, []*formula.Expr) (Expression, error) {
	return func(b *Binder, args []*formula.Expr) (Expression, error) {
		x, err := b.bind(args[0])
		if err != nil {
			return x, err
		}
		if _, isTime := b.timeOf(x.Node); !isTime {
			return x, b.Formula.Errorf(args[0], "%s is not a column of dates; if they are written as 20050131, give the date format %%Y%%m%%d",
				args[0])
		}
		return Expression{Node: arith.Apply(op, x.Node), Levels: levels}, nil
	}
}

// date binds as.Date(), of text in quotes or of a time.
func (b *Binder) date(args []*formula.Expr) (Expression, error) {
	if args[0].Op != formula.Text {
		return datePart(expr.Floor, nil)(b, args)
	}
	days, err := b.days(args[0], read.Spelling{})
	node := expr.Of(math.Floor(days))
	b.dates[node] = true
	return Expression{Node: node}, err
}
