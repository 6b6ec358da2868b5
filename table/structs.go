package table

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"time"
)

// Structs returns a table with a row for each struct, or pointer to one, and a
// column for each exported field that is a number, bool, string or time.Time.
// A field may also point to one of those, and is missing when nil, or wrap one
// as sql.NullFloat64 does, and is missing unless Valid.
//
// An integer type with a String method, an enum, is a category whose levels are
// those strings. The method may be called from several goroutines at once.
// A time.Duration is a number of days, as the difference of two times is.
//
// The tag
// `regress:"name"` renames a field's column, and `regress:"-"` leaves it out.
func Structs[T any](rows []T) Source {
	all := reflect.ValueOf(rows)
	record := pointee(reflect.TypeFor[T]())
	if record.Kind() != reflect.Struct {
		return refused(fmt.Sprintf("table.Structs needs a slice of structs, not of %v", record))
	}
	var series []Series
	for _, field := range reflect.VisibleFields(record) {
		name := cmp.Or(field.Tag.Get("regress"), field.Name)
		if !field.IsExported() || name == "-" {
			continue
		}
		// at returns the zero Value for a nil pointer anywhere on the way.
		at := func(row int) reflect.Value {
			if v := reflect.Indirect(all.Index(row)); v.IsValid() {
				v, _ = v.FieldByIndexErr(field.Index)
				return reflect.Indirect(v)
			}
			return reflect.Value{}
		}
		if s, ok := fieldSeries(name, pointee(field.Type), len(rows), at); ok {
			series = append(series, s)
		}
	}
	return Columns(series...)
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isNullable reports whether a type is a value and then its Valid, as sql.Null and its kin are.
func isNullable(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 2 {
		return false
	}
	value, valid := t.Field(0), t.Field(1)
	return value.IsExported() && valid.Name == "Valid" && valid.Type.Kind() == reflect.Bool
}

// isEnum reports whether a type is an integer that names its values. The method may have a pointer receiver.
func isEnum(t reflect.Type) bool {
	zero := reflect.Zero(t)
	named := reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]())
	return (zero.CanInt() || zero.CanUint()) && named && t != reflect.TypeFor[time.Duration]()
}

// enumName calls String on a field, which has an address since it is reached through a slice.
func enumName(v reflect.Value) string {
	enum, _ := reflect.TypeAssert[fmt.Stringer](v.Addr())
	return enum.String()
}

// fieldSeries returns the column of a field, if its type has one. At gives the zero Value for a missing one.
func fieldSeries(name string, t reflect.Type, length int, at func(row int) reflect.Value) (Series, bool) {
	if isNullable(t) {
		return fieldSeries(name, t.Field(0).Type, length, func(row int) reflect.Value {
			if v := at(row); v.IsValid() && v.Field(1).Bool() {
				return v.Field(0)
			}
			return reflect.Value{}
		})
	}
	if text := asText(t); text != nil {
		return textSeries(name, length, func(row int) string {
			if v := at(row); v.IsValid() {
				return text(v)
			}
			return ""
		}), true
	}
	kind, number := asNumber(t)
	if number == nil {
		return Series{}, false
	}
	s := numberSeries(name, kind, length, func(row int) float64 {
		if v := at(row); v.IsValid() {
			return number(v)
		}
		return math.NaN()
	})
	if t == reflect.TypeFor[time.Duration]() {
		s.column.Tick = time.Nanosecond
	}
	return s, true
}

// asText returns the function that gives the level of a value of the type, or nil if it is no category.
func asText(t reflect.Type) func(reflect.Value) string {
	switch {
	case t.Kind() == reflect.String:
		return reflect.Value.String
	case isEnum(t):
		return enumName
	}
	return nil
}

// asNumber returns the function that gives the number of a value of the type, or nil if it has none.
func asNumber(t reflect.Type) (Kind, func(reflect.Value) float64) {
	zero := reflect.Zero(t)
	switch {
	case t == reflect.TypeFor[time.Time]():
		return Time, func(v reflect.Value) float64 {
			when, _ := reflect.TypeAssert[time.Time](v)
			return daysOrMissing(when)
		}
	case t.Kind() == reflect.Bool:
		return Number, func(v reflect.Value) float64 {
			if v.Bool() {
				return 1
			}
			return 0
		}
	case zero.CanFloat():
		return Number, reflect.Value.Float
	case zero.CanInt():
		return Number, func(v reflect.Value) float64 { return float64(v.Int()) }
	case zero.CanUint():
		return Number, func(v reflect.Value) float64 { return float64(v.Uint()) }
	}
	return Empty, nil
}
