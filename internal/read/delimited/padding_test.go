package delimited_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

func TestDressedNumbersAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, dress := range []string{" SN", "SN  ", "S$N", "$SN", " SR$ N ", `"SN €"`, "SNkg", "SN e3", "SN%", " SN %"} {
		for _, mark := range []string{".", ","} {
			text, want := "x;g\n", "x"
			for range 300 {
				sign, number := []string{"", "-"}[r.IntN(2)], strconv.FormatFloat(r.Float64()*1000, 'f', 4+r.IntN(14), 64)
				text += strings.NewReplacer("S", sign, "N", strings.Replace(number, ".", mark, 1)).Replace(dress) + ";a\n"
				if strings.Contains(dress, "%") {
					number += "e-2"
				}
				want += " | " + strconv.FormatFloat(tabletest.Must(strconv.ParseFloat(sign+number, 64)), 'f', -1, 64)
			}
			tabletest.Expect(t, tabletest.Bytes(text).With(table.Options{Separator: ";"}), want, "x")
		}
	}
}

func TestUndressingHidesNoFault(t *testing.T) {
	for _, c := range [][3]string{
		{" %d", ` "5"`, "not a number"},
		{"$%d", `$"5"`, "not a number"},
		{"$%d", "-$-5", "not a number"},
		{"$%d", "$5$", "not a number"},
		{"$%d", "€5", "one unit"},
		{"%d%%", "5", "one unit"},
		{"%d.5 kg", "kg5", "not a number"},
	} {
		text := "g,x\n"
		for i := range 500 {
			text += fmt.Sprintf("a,"+c[0]+"\n", i)
		}
		tabletest.Expect(t, tabletest.Bytes(text+"a,"+c[1]+"\n"+text[len("g,x\n"):]), "!line 502!"+c[2])
	}
	tabletest.Expect(t, tabletest.Bytes("x,g\n$1,a\n$0,b\n$2,c").With(table.Options{NA: []string{"$0"}}), "x | 1 | · | 2", "x")
}

func TestAlignedCellsAgreeWithFields(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	var text strings.Builder
	var want [][]string
	for range 3000 {
		line := ""
		for range 3 {
			line += strings.Repeat(" ", 1+r.IntN(2)*r.IntN(20)) + "\t"[:r.IntN(8)/7]
			for range 1 + r.IntN(20) {
				line += string([]rune("ab!é서")[r.IntN(5)])
			}
		}
		text.WriteString(line + "\n")
		want = append(want, strings.Fields(line))
	}
	source := table.Reader("t", iotest.HalfReader(strings.NewReader(text.String())))
	got, err := tabletest.ReadAs(source.With(table.Options{Separator: "space", NoHeader: true}), read.Raw, 1)
	if err != nil || !reflect.DeepEqual(got.Rows, want) {
		t.Errorf("the cells differ, or the error is %v", err)
	}
}
