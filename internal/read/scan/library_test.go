package scan_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/internal/read/tabletest"
)

// BenchmarkLibraryText reads 100,000 rows of numbers with 4 decimals, beside encoding/csv and strconv.
func BenchmarkLibraryText(b *testing.B) {
	text := []byte("a,b,c,d,e,f,g,h,i,j\n")
	const columns = 10
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		for range columns {
			text = append(strconv.AppendFloat(text, rng.NormFloat64(), 'f', 4, 64), ',')
		}
		text[len(text)-1] = '\n'
	}
	b.Run("own", func(b *testing.B) {
		q := read.Query{Threads: 1, Last: true}
		for column := range columns {
			q.Fields = append(q.Fields, read.Field{Column: column, Kind: read.Number})
		}
		idle := read.Worker{Take: func(*read.Block) error { return nil }, Commit: func() error { return nil }}
		for b.Loop() {
			t, err := scan.Source(tabletest.Bytes(text)).Open(b.Context())
			if err != nil {
				b.Fatal(err)
			}
			if err := errors.Join(t.Scan(b.Context(), q, func() read.Worker { return idle }), t.Close()); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("csv", func(b *testing.B) {
		for b.Loop() {
			records := csv.NewReader(bytes.NewReader(text))
			records.ReuseRecord = true
			for record, err := records.Read(); !errors.Is(err, io.EOF); record, err = records.Read() {
				for _, cell := range record {
					_, _ = strconv.ParseFloat(cell, 64) // only the header fails
				}
			}
		}
	})
}
