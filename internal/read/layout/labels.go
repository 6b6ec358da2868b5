package layout

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"github.com/regress/regress/internal/read"
)

// statistic is what the label of a row says that it holds.
type statistic int

const (
	unlabelled statistic = iota
	total
	mean
	otherStatistic
)

// statisticWords is the labels, in lower case and without spaces.
var statisticWords = [...][]string{
	total: strings.Fields(`total totals subtotal sub-total sous-total sum summe zwischensumme gesamt gesamtergebnis gesamtsumme
		insgesamt totale totaal somme suma soma итого всего 합계 총계 소계 총합 계 合計 合计 总计 總計 小計 小计`),
	mean:           strings.Fields("mean average avg mittelwert moyenne promedio среднее 평균 平均"),
	otherStatistic: strings.Fields("all overall median count min max sd std stdev"),
}

func statisticOf(cell []byte) statistic {
	words := strings.Fields(strings.Trim(strings.ToLower(width.Fold.String(string(cell))), ":*=. "))
	if len(words) <= 3 && (slices.Contains(words, "total") || slices.Contains(words, "subtotal")) {
		return total
	}
	word := strings.Join(words, "")
	for s, labels := range statisticWords {
		if slices.Contains(labels, word) {
			return statistic(s)
		}
	}
	return unlabelled
}

// isStatistic reports whether a record's first cell of text is a label such as Total or Mean.
func (r *record) isStatistic() bool {
	j := slices.Index(r.kinds, read.Text)
	return j >= 0 && statisticOf([]byte(r.Cells[j])) != unlabelled
}

// IsTotal reports whether a cell calls its row totals. One that the condition of --where names is a level that the user knows of.
func IsTotal(cell []byte, where string) bool {
	return statisticOf(cell) == total && !strings.Contains(strings.ReplaceAll(where, "'", `"`), `"`+string(cell)+`"`)
}

// EndsInTotal tells "North total" from "Total Recall", which only its numbers could make totals.
func EndsInTotal(cell []byte) bool {
	return statisticOf(cell[bytes.LastIndexByte(cell, ' ')+1:]) == total
}

// LabelColumns returns the columns in which a label such as Total is looked for: the first, and any of text among the next two.
func (l *Layout) LabelColumns() (columns []int) {
	if !slices.Contains(l.shape, read.Number) {
		return nil
	}
	for j, kind := range l.Kinds() {
		if j == 0 || j < 3 && kind == read.Text {
			columns = append(columns, j)
		}
	}
	return columns
}

// Sieve is a quick test of the first and the last four bytes of a cell as it is written. Few cells pass it but the labels of totals.
type Sieve [1 << 15]bool

// slot hashes four bytes, ignoring the case of ASCII letters.
func slot(word uint32) uint32 { return (word | 0x20202020) * 0x9e3779b1 >> 17 }

// Passes takes the bytes in little-endian order. Those beyond a short cell are its separators.
func (s *Sieve) Passes(first, last uint32) bool { return s[slot(first)] || s[slot(last)] }

// PassesCell is Passes for a cell by itself.
func (s *Sieve) PassesCell(cell []byte) bool {
	first, last := [4]byte{3: ','}, [4]byte{','}
	n := min(len(cell), 4)
	copy(first[:], cell)
	copy(last[4-n:], cell[len(cell)-n:])
	return s.Passes(binary.LittleEndian.Uint32(first[:]), binary.LittleEndian.Uint32(last[:]))
}

// TotalsSieve returns the sieve for the cells that start with "total", or end in any label of totals.
var TotalsSieve = sync.OnceValue(func() *Sieve {
	s := new(Sieve)
	admit := func(text string) { s[slot(binary.LittleEndian.Uint32([]byte(text[len(text)-4:])))] = true }
	for _, start := range []string{"tota", `"tot`, " tot", "subt", `"sub`} {
		admit(start)
	}
	for _, word := range append([]string{"ｔｏｔａｌ", "ｓｕｍ"}, statisticWords[total]...) {
		for _, end := range []string{"", `"`, ":", `:"`, " ", "*", "."} {
			if len(word+end) >= 4 {
				admit(word + end)
				admit(strings.ToUpper(word) + end)
				continue
			}
			for _, before := range separators + " \v\r\n" {
				admit(string(before) + word)
			}
		}
	}
	return s
})
