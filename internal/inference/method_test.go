package inference

import (
	"reflect"
	"strings"
	"testing"

	"github.com/regress/regress/internal/rows"
)

func TestParseMethod(t *testing.T) {
	for text, want := range map[string]Method{
		"hc1":                     {Name: "hc1"},
		"cluster:a, `town, area`": {Name: "cluster", Related: rows.Related{Clusters: []string{"a", "town, area"}}},
		"hac":                     {Name: "hac", Lags: -1, Related: rows.Related{Serial: true}},
		"hac:unit=g,0,time=t":     {Name: "hac", Related: rows.Related{Serial: true, Time: "t", Unit: "g"}},
	} {
		if got, err := ParseMethod(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	for text := range strings.FieldsSeq("hc2 hc1:a cluster cluster:a, cluster:a,a hac: hac:1,2 hac:1.5 hac:time= hac:by=g") {
		if _, err := ParseMethod(text); err == nil {
			t.Errorf("%s is taken", text)
		}
	}
}
