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
	blank                // a cell that would name the row is empty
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

// statistic reads a record's first cell of text as a label.
func (r *record) statistic() statistic {
	if j := slices.Index(r.kinds, read.Text); j >= 0 {
		return statisticOf([]byte(r.Cells[j]))
	}
	return unlabelled
}

// label is what sets a row apart from the data. The rows that share one share their fate, so a level called Total stays whole.
type label struct {
	statistic statistic
	column    int
	text      string // in lower case
}

func (l label) isWord() bool { return l.statistic > blank }

func (l label) isSumOrMean() bool { return l.statistic == total || l.statistic == mean }

// isPlain tells "North total" from "Total Recall", which only its numbers could make totals.
func (l label) isPlain() bool {
	return statisticOf([]byte(l.text[strings.LastIndexByte(l.text, ' ')+1:])) == total
}

// labelOf returns a row's first label, or else its last blank where one could stand.
func (g *Ledger) labelOf(rows Rows, row int) (found label) {
	for _, j := range g.labelled {
		cell := rows.Cell(row, j)
		if len(cell) == 0 {
			found = label{statistic: blank, column: j}
		} else if s := g.labeller.statistic(cell); s != unlabelled {
			return label{statistic: s, column: j, text: string(bytes.ToLower(cell))}
		}
	}
	return found
}

// Labeller reads labels quickly, as it must on every row of a file.
type Labeller struct {
	where string
	sieve *Sieve
	known map[string]statistic
}

// NewLabeller returns one that passes over the cells which a condition of --where names: they are levels that the user knows of.
func NewLabeller(where string) *Labeller {
	return &Labeller{where: strings.ReplaceAll(where, "'", `"`), sieve: LabelSieve(), known: map[string]statistic{}}
}

// IsTotal reports whether a cell calls its row totals.
func (l *Labeller) IsTotal(cell []byte) bool { return l.statistic(cell) == total }

func (l *Labeller) statistic(cell []byte) statistic {
	if !l.sieve.passesCell(cell) || !bytes.ContainsFunc(cell, mayBeInWord) {
		return unlabelled
	}
	s, found := l.known[string(cell)]
	if !found {
		if !strings.Contains(l.where, `"`+string(cell)+`"`) {
			s = statisticOf(cell)
		}
		if len(l.known) == mostKnown {
			clear(l.known)
		}
		l.known[string(cell)] = s
	}
	return s
}

// mostKnown bounds the cells that a Labeller remembers, since some ids pass the sieve by chance.
const mostKnown = 1 << 12

// mayBeInWord is false of all that a plain number holds.
func mayBeInWord(r rune) bool { return r > '9' }

// LabelColumns returns where labels are looked for: in the first column, and in the first three of text among so many.
// A table without numbers has no totals.
func LabelColumns(kinds []read.Kind, among int) (columns []int) {
	if !slices.Contains(kinds, read.Number) {
		return nil
	}
	texts := 0
	for j, kind := range kinds[:min(among, len(kinds))] {
		texts += count(kind == read.Text)
		if j == 0 || kind == read.Text && texts <= 3 {
			columns = append(columns, j)
		}
	}
	return columns
}

// Sieve is a quick test of the first and the last four bytes of a cell as it is written. Few cells pass it but labels.
type Sieve [1 << 15]bool

// slot hashes four bytes, ignoring the case of ASCII letters.
func slot(word uint32) uint32 { return (word | 0x20202020) * 0x9e3779b1 >> 17 }

// Passes takes the bytes in little-endian order. Those beyond a short cell are its separators.
func (s *Sieve) Passes(first, last uint32) bool { return s[slot(first)] || s[slot(last)] }

// passesCell is Passes for a cell by itself.
func (s *Sieve) passesCell(cell []byte) bool {
	first, last := [4]byte{3: ','}, [4]byte{',', ','}
	n := min(len(cell), 4)
	copy(first[:], cell)
	copy(last[4-n:], cell[len(cell)-n:])
	return s.Passes(binary.LittleEndian.Uint32(first[:]), binary.LittleEndian.Uint32(last[:]))
}

// LabelSieve returns the sieve for the cells that start with "total", or end in any label.
var LabelSieve = sync.OnceValue(func() *Sieve {
	s := new(Sieve)
	admit := func(text string) { s[slot(binary.LittleEndian.Uint32([]byte(text[len(text)-4:])))] = true }
	for _, start := range []string{"tota", `"tot`, " tot", "subt", `"sub`} {
		admit(start)
	}
	for _, word := range append(slices.Concat(statisticWords[:]...), "ｔｏｔａｌ", "ｓｕｍ") {
		for _, end := range []string{"", `"`, ":", `:"`, " ", "*", "."} {
			if len(word+end) >= 4 {
				admit(word + end)
				admit(strings.ToUpper(word) + end)
				continue
			}
			for _, before := range separators + " \"\v\r\n" {
				admit("," + string(before) + word + end)
			}
		}
	}
	return s
})
