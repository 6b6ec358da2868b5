// Package nulljson is encoding/json for structs whose float64 fields may be
// undefined: what is not finite is written as null, and null is read as NaN.
// The keys of a struct whose field is tagged ",inline" join those of its parent.
package nulljson

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"sync"
)

// Marshal returns the JSON of *v. It ignores the methods of T and of the types
// within it, so their MarshalJSON can call it.
func Marshal[T any](v *T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(view(v).Interface())
	return text.Bytes(), err
}

// Unmarshal is the inverse of Marshal.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, view(v).Interface()) }

// mirrors remembers those of whole types, since making one takes far longer than using it.
var mirrors sync.Map

func view[T any](v *T) reflect.Value {
	t := reflect.TypeFor[T]()
	known, found := mirrors.Load(t)
	if !found {
		known, _ = mirrors.LoadOrStore(t, mirror(t))
	}
	mirrored, _ := known.(reflect.Type)
	return reflect.NewAt(mirrored, reflect.ValueOf(v).UnsafePointer())
}

// mirror returns a type that is laid out like t, with number for each float64.
func mirror(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Float64:
		return reflect.TypeFor[number]()
	case reflect.Pointer:
		return reflect.PointerTo(mirror(t.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(mirror(t.Elem()))
	case reflect.Struct:
		fields := make([]reflect.StructField, t.NumField())
		for i := range fields {
			fields[i] = t.Field(i)
			fields[i].Type = mirror(fields[i].Type)
			fields[i].Anonymous = fields[i].Anonymous || fields[i].Tag.Get("json") == ",inline"
		}
		return reflect.StructOf(fields)
	default:
		return t
	}
}

type number float64

func (n *number) MarshalJSON() ([]byte, error) {
	if x := float64(*n); !math.IsNaN(x) && !math.IsInf(x, 0) {
		return json.Marshal(x)
	}
	return []byte("null"), nil
}

func (n *number) UnmarshalJSON(data []byte) error {
	if x, err := strconv.ParseFloat(string(data), 64); err == nil {
		*n = number(x)
		return nil
	}
	*n = number(math.NaN()) // null leaves it so
	return json.Unmarshal(data, (*float64)(n))
}

// Clone returns a copy of v that shares no memory with it, and in which every
// infinity is NaN, as it would be after saving. Every field of v is exported.
func Clone[T any](v T) T {
	nullify(reflect.ValueOf(&v).Elem(), true)
	return v
}

// Nullify makes every infinity in v a NaN, as Clone does in its copy.
func Nullify[T any](v *T) { nullify(reflect.ValueOf(v).Elem(), false) }

func nullify(v reflect.Value, unshare bool) {
	switch kind := v.Kind(); {
	case kind == reflect.Float64 && math.IsInf(v.Float(), 0):
		v.SetFloat(math.NaN())
	case kind == reflect.Pointer && !v.IsNil():
		if unshare {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			v.Set(own)
		}
		nullify(v.Elem(), unshare)
	case kind == reflect.Slice && !v.IsNil():
		if unshare {
			own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(own, v)
			v.Set(own)
		}
		for i := range v.Len() {
			nullify(v.Index(i), unshare)
		}
	case kind == reflect.Struct:
		count := v.NumField()
		for i := range count { // far quicker than Fields, which describes each
			nullify(v.Field(i), unshare)
		}
	}
}
