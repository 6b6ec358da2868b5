package layout

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	words := strings.Fields(strings.Trim(strings.ToLower(string(cell)), ":*=. "))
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

// MayBeTotal is a quick test that few cells pass, but all that start as a label of totals does, or end in "total".
func MayBeTotal(cell []byte) bool {
	n := len(cell)
	return n >= 3 && (totalStarts[trigram(cell)] || n > 5 && cell[n-3]|0x20 == 't' && cell[n-2]|0x20 == 'a' && cell[n-1]|0x20 == 'l')
}

// trigram hashes the first three bytes, ignoring the case of ASCII letters.
func trigram(b []byte) uint16 {
	return (uint16(b[0]&31)<<7 ^ uint16(b[1]&31)<<4 ^ uint16(b[2]&31)) & 4095
}

var totalStarts = func() (starts [4096]bool) {
	for _, word := range statisticWords[total] {
		first, size := utf8.DecodeRuneInString(word)
		for _, written := range []string{word, strings.ToUpper(word), string(unicode.ToUpper(first)) + word[size:]} {
			starts[trigram([]byte(written))] = true
		}
	}
	return starts
}()
