package read_test

import (
	"errors"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

const xy = "x,y | 1,2.5 | 3,4"

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		table.Options
		text, want string
	}{
		{table.Options{Separator: ":"}, "x:y\n1:2.5\n3:4", xy},
		{table.Options{Separator: "space"}, "x  y\n1 2.5\n3 4", xy},
		{table.Options{Separator: `\t`}, "x\ty\n1\t2.5\n3\t4", xy},
		{table.Options{Skip: 2}, "a,\"b\n1,2\nx,y\n1,2.5\n3,4", xy},
		{table.Options{Skip: 2}, "a\rb\rx,y\r1,2.5\r3,z\r5,6", "!line 5"},
		{table.Options{Header: true}, "Doses\n5;20\n1;2\n3;4", "5,20 | 1,2 | 3,4"},
		{table.Options{NoHeader: true}, "a,b\nc,d", "V1,V2 | a,b | c,d"},
		{table.Options{Decimal: ","}, "x,y\n\"27,3\",25.461", "x,y | 27.3,25461"},
		{table.Options{Thousands: "."}, "x;y\n1.200;2", "x,y | 1200,2"},
		{table.Options{Decimal: "."}, "x;y\n1,234;2", "x,y | 1234,2"},
		{table.Options{Encoding: "cp949"}, "\xb3\xaf,y\n1,2", "날,y | 1,2"},
		{table.Options{Encoding: "cp949"}, "\ufeff날,y\n1,2", "날,y | 1,2"},
		{table.Options{Encoding: "utf-16le"}, "x\x00\n\x001\x00", "x | 1"},
		{table.Options{DateFormat: "%d/%m/%Y %H:%M"}, "t\n01/02/2024", "t | 2024-02-01"},
		{table.Options{DateFormat: "mm/dd/yyyy"}, "t\n01/02/2024", "t | 2024-01-02"},
		{table.Options{DateFormat: "%Y%m%d"}, "t,y\n20240131,12345678", "t,y | 2024-01-31,12345678"},
		{table.Options{NA: []string{"-9,99", "gone"}}, "x;y\n-9,990;gone\n1,5;2", "x,y | ·,· | 1.5,2"},
		{table.Options{NA: []string{""}}, "g,y\nNA,1", "g,y | NA,1"},
	} {
		tabletest.Expect(t, tabletest.Bytes(c.text).With(c.Options), c.want)
	}
	for _, bad := range []table.Options{
		{Separator: "ab"}, {Decimal: ";"}, {Decimal: ",", Thousands: ","}, {Encoding: "elvish"},
		{HeaderLine: -1}, {LastLine: -1}, {Table: -1}, {HeaderLine: 2, Skip: 1}, {HeaderLine: 2, Table: 1}, {HeaderLine: 2, LastLine: 2},
		{Skip: -1}, {Totals: "yes"}, {Header: true, NoHeader: true}, {DateFormat: "soon"},
	} {
		if _, err := tabletest.Read(tabletest.Bytes("x").With(bad)); !errors.As(err, new(*table.OptionError)) {
			t.Errorf("%+v gave the error %v", bad, err)
		}
	}
}
