package export_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/table"
)

func ExampleWrite() {
	m, _ := regress.FitXY([][]float64{{1}, {2}, {3}}, []float64{3, 5, 7})
	if err := export.Write(os.Stdout, m, export.Excel, export.Options{Cells: map[string]string{"x1": "A2"}}); err != nil {
		fmt.Println(err)
	}
	// Output: =IF(COUNT(A2)<1,NA(),5+2*(A2-2))
}

func refused(t *testing.T, m *regress.Model, format export.Format, options export.Options, mention string) {
	t.Helper()
	var written bytes.Buffer
	err := export.Write(&written, m, format, options)
	if err == nil || !strings.Contains(err.Error(), mention) || written.Len() > 0 {
		t.Errorf("%s: got %v and %d bytes, want only an error that mentions %q", format, err, written.Len(), mention)
	}
	if _, wrongCall := errors.AsType[*regress.OptionError](err); err != nil && wrongCall != strings.HasPrefix(fields.ForCommand(err), "--") {
		t.Errorf("%v is the wrong kind of error", err)
	}
}

func fit(t *testing.T, spec regress.Spec, csv string) *regress.Model {
	t.Helper()
	m, err := regress.Fit(t.Context(), table.Reader("t.csv", strings.NewReader(csv)), spec)
	check(t, err)
	return m
}

const line = "x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n"

func TestWhatATargetCannotHoldIsRefused(t *testing.T) {
	deep := subjects(t)[slices.IndexFunc(subjects(t), func(s subject) bool { return s.large })].Model
	refused(t, deep, export.SQL, export.Options{}, "one SQL expression")
	refused(t, deep, export.Excel, export.Options{}, "8,192 characters")
	refused(t, fit(t, quickNet("y ~ x", "tanh", slices.Repeat([]int{1}, 30)...), line), export.SQL, export.Options{}, "nested too deeply")
	refused(t, fit(t, quickNet("y ~ x", "silu", slices.Repeat([]int{4}, 30)...), line), export.SQL, export.Options{}, "1,000,000 bytes")

	_ = regress.RegisterBasis("cube_root", regress.Basis{Eval: func(dst []float64, x float64, _ []float64) { dst[0] = math.Cbrt(x) }})
	custom := fit(t, regress.Spec{Formula: "y ~ cube_root(x)"}, line)
	refused(t, custom, export.Python, export.Options{}, "cube_root(x) is a basis written in Go")

	levels := func(level string) *regress.Model {
		return fit(t, regress.Spec{Formula: "y ~ g"}, "g,y\na,1\na,2\n"+level+",3\n")
	}
	refused(t, levels(strings.Repeat("b", 256)), export.Excel, export.Options{}, "255 characters")
	refused(t, fit(t, regress.Spec{Formula: "y ~ a + A"}, "a,A,y\n1,2,3\n2,1,5\n3,3,4\n"), export.Excel, export.Options{}, "Options.Cells")
}

func TestWrongOptionsAreOptionErrors(t *testing.T) {
	m := fit(t, regress.Spec{}, line)
	refused(t, m, "java", export.Options{}, "export.Format")
	refused(t, m, export.Go, export.Options{Name: "a; b"}, "Name")
	refused(t, m, export.SQL, export.Options{Name: "a"}, "Name")
	refused(t, m, export.SQL, export.Options{Cells: map[string]string{"x": "A2"}}, "Options.Cells")
	refused(t, m, export.Excel, export.Options{Cells: map[string]string{"w": "A2"}}, `"w"`)
	refused(t, m, export.Excel, export.Options{Cells: map[string]string{"x": "A2)+1"}}, "such as B2")
}

func TestALoadedModelExportsTheSameBytes(t *testing.T) {
	for _, s := range expressible(t)[len(handBuilt()):] {
		var file bytes.Buffer
		check(t, s.Write(&file))
		loaded := s
		var err error
		loaded.Model, err = regress.Read(&file)
		check(t, err)
		for _, format := range []export.Format{export.ONNX, export.Go, export.C, export.Python, export.JavaScript, export.SQL, export.Excel} {
			options := export.Options{}
			if s.export(t, format, options) != loaded.export(t, format, options) {
				t.Errorf("%s differs as %s", s.spec.Formula, format)
			}
		}
	}
}
