package acceptance

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/report"
	"github.com/regress/regress/table"
)

func errorOf[T any](_ T, err error) error { return err }

func TestErrorsNameFieldsAndHaveCauses(t *testing.T) {
	const csv = "x,g,y\n1,a,2\n2,b,4\n3,a,5\n4,b,4\n5,a,7\n"
	ctx := t.Context()
	m := fit(t, "y ~ x + g", csv)
	fitting := func(spec regress.Spec) error { return errorOf(regress.Fit(ctx, text(csv), spec)) }
	predicting := func(source table.Source) error { return errorOf(m.Predict(ctx, source, regress.PredictOptions{})) }
	steep := regress.Spec{Solver: regress.GD, Descent: regress.Descent{Rate: new(100.0), Epochs: new(500)}}
	backwards := regress.Spec{Solver: regress.GD, Descent: regress.Descent{Rate: new(-1.0)}}
	option := new(regress.OptionError)
	fault := new(table.Error)
	for _, c := range []struct {
		err, is, like error // like has the very type of err, if that is promised
		field, flag   string
	}{
		{fitting(regress.Spec{Ridge: regress.Lambda(-1)}), regress.ErrOption, option, "Spec.Ridge must", "--ridge must"},
		{fitting(backwards), regress.ErrOption, option, "Spec.Descent.Rate", "--lr"},
		{fitting(steep), regress.ErrDiverged, new(regress.DivergedError), "lower Spec.Descent.Rate,", "lower --lr,"},
		{fitting(regress.Spec{Formula: "y ~ ("}), regress.ErrFormula, new(regress.FormulaError), "", ""},
		{predicting(text("x,g\n1,--lr\n")), table.ErrNewLevel, fault, "(SkipUnseen skips", "(--unseen missing skips"},
		{predicting(text("x,g\n1,a\n2,a\nten,a\n")), table.ErrBadCell, fault, "table.Options.NA", "--na"},
		{predicting(text("x,g\n1,a\ninf,a\n")), table.ErrBadCell, fault, "table.Options.NA", "--na"},
		{errorOf(regress.Fit(ctx, text("x,y\n"), regress.Spec{})), table.ErrNoRows, fault, "", ""},
		{errorOf(must(m.Predictor())(t).Predict(values(1), "c")), table.ErrNewLevel, nil, "", ""},
		{predicting(text("x,h\n1,a\n")), table.ErrNoColumn, fault, "", ""},
		{predicting(text(csv).With(table.Options{Skip: -1})), regress.ErrOption, option, "table.Options.Skip", "--skip"},
		{export.Write(io.Discard, m, export.SQL, export.Options{Name: "a"}), regress.ErrOption, option, "export.Go", "--to go"},
		{errorOf(plot.Draw(ctx, plot.Subject{Model: m}, plot.Path)), regress.ErrOption, option, "Auto()", "--lasso auto"},
		{report.Write(ctx, io.Discard, plot.Subject{Model: m, Along: []string{"z"}}), regress.ErrOption, option, "Along", "--along"},
		{errorOf(regress.Load(filepath.Join(t.TempDir(), "a --lr b"))), fs.ErrNotExist, nil, "a --lr b", "a --lr b"},
		{errorOf(regress.Read(strings.NewReader("{}"))), regress.ErrNotModel, nil, "", ""},
		{export.Write(io.Discard, nil, export.Go, export.Options{}), regress.ErrZeroValue, nil, "", ""},
		{report.Write(ctx, io.Discard, plot.Subject{}), regress.ErrZeroValue, nil, "", ""},
	} {
		if !errors.Is(c.err, c.is) || c.like != nil && reflect.TypeOf(c.err) != reflect.TypeOf(c.like) {
			t.Errorf("%v is a %T; want a %T that is %q", c.err, c.err, c.like, c.is)
			continue
		}
		mentions(t, c.err.Error(), c.field)
		mentions(t, fields.ForCommand(c.err), c.flag)
	}
}
