package nulljson

import (
	"math"
	"testing"
)

type record struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
	Limit  *float64  `json:"limit"`
}

func TestWhatIsNotFiniteIsNullAndReadsAsNaN(t *testing.T) {
	const want = `{"name":"a<b","values":[1.5,null,null],"limit":null}` + "\n"
	text, err := Marshal(&record{Name: "a<b", Values: []float64{1.5, math.NaN(), math.Inf(1)}})
	if err != nil || string(text) != want {
		t.Errorf("got %s, and the error %v", text, err)
	}
	var got record
	if err := Unmarshal([]byte(want), &got); err != nil {
		t.Fatal(err)
	}
	if got.Values[0] != 1.5 || !math.IsNaN(got.Values[1]) || got.Limit != nil {
		t.Errorf("read %+v", got)
	}
}

func TestACloneSharesNoMemory(t *testing.T) {
	original := record{Values: []float64{1, math.Inf(1)}, Limit: new(2.0)}
	clone := Clone(original)
	clone.Values[0] = 0
	*clone.Limit = 0
	if original.Values[0] != 1 || *original.Limit != 2 || !math.IsInf(original.Values[1], 1) || !math.IsNaN(clone.Values[1]) {
		t.Errorf("the original is %+v, and its clone %+v", original, clone)
	}
}
