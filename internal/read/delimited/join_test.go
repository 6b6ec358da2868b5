package delimited_test

import (
	"strings"
	"testing"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/internal/read/tabletest"
)

// copyOut writes a text's cells as CSV, in a pass that also reads the first column as numbers. It counts the cells that came joined.
func copyOut(t *testing.T, text string, joins bool) (_ string, joined int, err error) {
	table, err := scan.Source(tabletest.Bytes(text)).Open(t.Context())
	if err != nil {
		return "", 0, err
	}
	defer table.Close()
	q := read.Query{Threads: 1, EveryRow: true, Fields: []read.Field{{Kind: read.Number}}}
	for column := range table.Names() {
		q.Fields = append(q.Fields, read.Field{Column: column, Kind: read.Raw, Joins: joins})
	}
	var out []byte
	worker := read.Worker{Take: func(b *read.Block) error {
		for r := range b.Rows {
			for i := 1; i < len(b.Columns); i += max(b.Columns[i].Joined, 1) {
				if c := &b.Columns[i]; c.Joined > 0 {
					out = append(out, c.Cells[r]...)
					joined += c.Joined
				} else {
					out = words.AppendCell(out, c.Cells[r], false)
				}
				out = append(out, ',')
			}
			out = append(out, '\n')
		}
		return nil
	}}
	err = table.Scan(t.Context(), q, func() read.Worker { return worker })
	return string(out), joined, err
}

// around puts a line into the second of three blocks of plain rows.
func around(line, separator string) string {
	plain := strings.Repeat("-1.5,2,a b\n", 600)
	return strings.ReplaceAll("x,y,g\n"+plain+line+"\n"+plain, ",", separator)
}

func TestOnlyAnOddCellsColumnAndBlockAreNotJoined(t *testing.T) {
	const cells = 3 * 1201
	for line, want := range map[string]int{",NA,": cells, `1,"2",a`: cells - read.BlockRows, `"1",2,=a`: cells - 2*read.BlockRows} {
		for _, separator := range []string{",", "\t"} {
			if _, joined, err := copyOut(t, around(line, separator), true); joined != want || err != nil {
				t.Errorf("with %q and %q, %d cells were joined, and not %d: %v", line, separator, joined, want, err)
			}
		}
	}
}

// FuzzJoins wants the same CSV from joined cells as from single ones.
func FuzzJoins(f *testing.F) {
	for _, line := range []string{
		"1,2,c\r", ",,", `"1","-2","c"`, `1,-2+3,"c""d"`, "-1.e5,-1.e5, =c", "1,@2,c;d", "1,\"2\n3\",5'10\"", "Total,1200,",
		" 1 , 2 ,\xffformula", "1,2,c,,", "1e400,-0.12345678901234567890123,+c",
	} {
		for separator := range uint8(4) {
			f.Add(line, separator, false)
		}
	}
	f.Add("1,2.5,c", uint8(1), true)
	f.Fuzz(func(t *testing.T, line string, separator uint8, decimalComma bool) {
		text := around(line, []string{",", ";", "\t", "|"}[separator%4])
		if decimalComma {
			text = strings.ReplaceAll(text, ".", ",")
		}
		got, _, err := copyOut(t, text, true)
		want, _, wantErr := copyOut(t, text, false)
		if got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("the copies differ, with the errors %v and %v", err, wantErr)
		}
	})
}
