package acceptance

import (
	"context"
	"io"
	"reflect"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// argument returns a sound value of a type, so that only the receiver is at fault.
func argument(t *testing.T, of reflect.Type) reflect.Value {
	switch of {
	case reflect.TypeFor[context.Context]():
		return reflect.ValueOf(t.Context())
	case reflect.TypeFor[io.Writer]():
		return reflect.ValueOf(io.Discard)
	case reflect.TypeFor[table.Source]():
		return reflect.ValueOf(text("x,y\n1,2\n2,3\n3,5\n"))
	case reflect.TypeFor[string]():
		return reflect.ValueOf("a.svg")
	case reflect.TypeFor[float64]():
		return reflect.ValueOf(0.5)
	case reflect.TypeFor[[]float64]():
		return reflect.ValueOf(values(1, 2))
	case reflect.TypeFor[[]byte]():
		return reflect.ValueOf([]byte("{}"))
	case reflect.TypeFor[[]summary.Point]():
		return reflect.ValueOf([]summary.Point{{Values: values(1)}})
	}
	return reflect.Zero(of)
}

func callWithoutPanic(t *testing.T, receiver reflect.Value, name string) {
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("%s.%s panics (nil: %t): %v", receiver.Type(), name, receiver.IsNil(), failure)
		}
	}()
	method := receiver.MethodByName(name)
	var arguments []reflect.Value
	for parameter := range method.Type().Ins() {
		arguments = append(arguments, argument(t, parameter))
	}
	if method.Type().IsVariadic() {
		method.CallSlice(arguments)
	} else {
		method.Call(arguments)
	}
}

func TestZeroValuesDoNotPanic(t *testing.T) {
	t.Chdir(t.TempDir()) // for what Save may write
	for _, zero := range []any{
		regress.Model{}, regress.Predictor{}, regress.IntervalPredictor{}, regress.Plan{}, regress.Shard{}, regress.Accumulator{},
		regress.Section{}, regress.Effects{}, regress.Trace{}, regress.Predictions{},
		summary.Fit{}, summary.Coefficient{}, summary.Checks{}, summary.History{}, summary.Net{},
		summary.Sample{}, summary.Score{}, summary.Selection{}, summary.Table{},
		plot.Picture{}, plot.Subject{}, plot.Size{}, plot.Kind(""), table.Source{},
	} {
		value := reflect.TypeOf(zero)
		pointer := reflect.PointerTo(value)
		for method := range pointer.Methods() {
			name := method.Name
			callWithoutPanic(t, reflect.New(value), name)
			// Go itself cannot call a method of the value through a nil pointer.
			if _, ofValue := value.MethodByName(name); !ofValue {
				callWithoutPanic(t, reflect.Zero(pointer), name)
			}
		}
	}
}
