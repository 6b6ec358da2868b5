package jsonl_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/jsonl"
)

func TestObjects(t *testing.T) {
	const first = `{"y": 1.125, "g": "\uc11c,\"", "on": true}` + "\r\n"
	for text, want := range map[string]string{
		"\ufeff" + first + "\n" + `{"g": "NA", "y": null, "t": "2024-02-29"}`: `y,g,on,t | 1.125,서,",1,· | ·,NA,·,2024-02-29`,
		`{"a": [1, 2]}` + "\n{}":                             "a | [1, 2] | ·",
		first + `{"y": 2, "g": "a"`:                          "!line 2!whole JSON object",
		first + first[:len(first)-2] + first:                 "!line 2!whole JSON object",
		"{\n" + `"y": 1}`:                                    "!line 1!on one line",
		`{"y": NaN, "a\"}": {"b": "}"}}` + "\n" + `{"y": 2}`: `y,a"} | ·,{"b": "}"} | 2,·`,
		first + `{"y": 02}`:                                  "!line 2",
		first + `{"y": 2,}`:                                  "!line 2",
		first + `{"y": "oops"}`:                              "!row 2!oops",
		"{\"g\": \"caf\xe9\"}":                               "!--encoding",
		strings.Repeat(first, 30_000) + `{"y": 2, "`:         "!line 30001",
	} {
		tabletest.Expect(t, tabletest.Bytes(text), want)
	}
	tabletest.Expect(t, tabletest.Bytes(`{"x": 1.125, "y": "1.125"}`).With(table.Options{Decimal: ","}), "x,y | 1.125,1125")
}

func TestValuesAgreeWithEncodingJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	bits := []string{"0", "1", "25", "-", ".", "e", `"`, `"`, `\`, " ", "\t", ",", ":", "}", "true"}
	for range 1500 {
		value := ""
		for range 1 + r.IntN(4) {
			value += bits[r.IntN(len(bits))]
		}
		line := `{"b":` + value + `,"a":7}`
		got, err := tabletest.ReadAs(tabletest.Bytes(`{"a":1,"b":2}`+"\n"+line), read.Raw, 1, "a")
		if (err == nil) != json.Valid([]byte(line)) || err == nil && got.String() != "a | 1 | 7" {
			t.Fatalf("%s gave %s, and the error %v", line, got, err)
		}
	}
}

// FuzzObjects wants a line to be taken if, and only if, package json takes it for an object.
func FuzzObjects(f *testing.F) {
	f.Add(`{"a": [1, {"b": "\"]"}], "c\u00e9": -1.5e3, "d": null}`)
	f.Fuzz(func(t *testing.T, line string) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "{") || strings.ContainsAny(line, "\nNI\ufeff") {
			t.Skip()
		}
		_, err := tabletest.ReadAs(tabletest.Bytes(`{"a": 1}`+"\n"+line), read.Raw, 1)
		if (err == nil) != json.Valid([]byte(line)) {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestArraysAndComments(t *testing.T) {
	const rows = "x,y | 1,a} | 2,·"
	for text, want := range map[string]string{
		`[{"x":1,"y":"a}"},{"x":2}]`: rows,
		"\ufeff[\r\n  {\r\n    \"x\": 1,\r\n    \"y\": \"a}\"\r\n  },\r\n  {\"x\": 2}\r\n]\r\n": rows,
		"// exported\n# today\n" + `{"x":1,"y":"a}"}` + "\n// more\n" + `{"x":2}`:               rows,
		`{"a": {"b": [NaN, -Infinity]}}`:                                                        `a | {"b": [NaN, -Infinity]}`,
		`{"a": {"b": NaNa}}`:                                                                    "!line 1",
		"Export\n" + `{"x":1}`:                                                                  "!line 1!--skip",
		"[{\"x\":1},\n\n3]":                                                                     "!line 3!item of the array",
		`[{"x":1},]`:                                                                            "!item of the array",
		`[{"x":1},{"x":2}`:                                                                      "!cut off",
		`[{"x":1},{"x":`:                                                                        "!cut off",
		`[{"x":1}] [{"x":2}]`:                                                                   "!more after",
	} {
		tabletest.Expect(t, tabletest.Bytes(text), want)
	}
	tabletest.Expect(t, tabletest.Bytes("Export\n"+`[{"x":1}]`).With(table.Options{Skip: 1}), "x | 1")
}

func TestAnArrayOnOneLineMayPassTheLimitOfALine(t *testing.T) {
	if testing.Short() {
		t.Skip("it is long")
	}
	item := `{"x":1,"pad":"` + strings.Repeat("a", 1<<20) + `"}`
	tabletest.Expect(t, tabletest.Bytes("["+strings.Repeat(item+",", 17)+item+"]"), "x"+strings.Repeat(" | 1", 18), "x")
	tabletest.Expect(t, tabletest.Bytes(`[{"x":"`+strings.Repeat("a", read.MaxRecordBytes)+`"}]`), "!object is longer")
}

// FuzzArrays wants an array to be taken if, and only if, package json takes it for one of objects.
func FuzzArrays(f *testing.F) {
	f.Add(`, {"a": [1, {"b": "\"]"}],` + "\n" + `"d": null}, {} ]`)
	f.Fuzz(func(t *testing.T, rest string) {
		if strings.ContainsAny(rest, "NI") {
			t.Skip()
		}
		text := `[{"a": 1, "z": 2}` + rest
		var items []map[string]json.RawMessage
		valid := json.Unmarshal([]byte(text), &items) == nil
		valid = valid && !slices.ContainsFunc(items, func(item map[string]json.RawMessage) bool { return item == nil })
		got, err := tabletest.ReadAs(tabletest.Bytes(text), read.Raw, 1)
		if (err == nil) != valid || valid && len(got.Rows) > len(items) {
			t.Errorf("got %d rows, and the error %v", len(got.Rows), err)
		}
	})
}
