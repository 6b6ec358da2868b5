package jsonl_test

import (
	"encoding/json"
	"math/rand/v2"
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
