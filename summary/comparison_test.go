package summary

import (
	"encoding/csv"
	"fmt"
	"html"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var awkward = []string{
	`a_b & 50% #1 $x$ {y} ~^`, `\input{absent}`, "[1cm]", "*", "<script>x</script>", "a|b `c` **d** _e_ [f](g) www.h.org", `"q", 'r'; --`,
	"=1+1", "서울 é ą ð β ℃ 😀", "two\nlines", "&amp;",
}

func fitOf(terms ...string) Fit {
	s := Fit{Response: "y", Title: "Least squares", Rows: 1200, Intercept: true}
	r := rand.New(rand.NewPCG(1, 2))
	for _, term := range terms {
		estimate := r.NormFloat64() * math.Pow10(r.IntN(40)-20)
		s.Coefficients = append(s.Coefficients, Coefficient{Term: term, Estimate: estimate, StdError: math.Abs(estimate) / 3, P: 0.003})
	}
	return s
}

func written(t *testing.T, c Comparison, format Format) string {
	t.Helper()
	var text strings.Builder
	if err := c.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestCSVReadsBackEveryBit(t *testing.T) {
	s := fitOf(awkward...)
	rows, err := csv.NewReader(strings.NewReader(written(t, Comparison{{Name: "@a", Fit: s}, {Fit: s}}, CSV))).ReadAll()
	if err != nil || len(rows) != 1+2*len(awkward) || rows[1][0] != "'@a" || rows[len(rows)-1][0] != "(2)" {
		t.Fatalf("got %q and the error %v", rows, err)
	}
	for j, c := range s.Coefficients {
		estimate, _ := strconv.ParseFloat(rows[j+1][2], 64)
		if term := strings.Replace(c.Term, "=", "'=", 1); rows[j+1][1] != term || estimate != c.Estimate {
			t.Errorf("got %q for %v", rows[j+1], c)
		}
	}
}

func TestNamesStayTextInMarkup(t *testing.T) {
	escape := regexp.MustCompile(`\\(.)`)
	for _, name := range awkward {
		if strings.Contains(name, "\n") {
			continue
		}
		s := fitOf(name)
		s.Response, s.Weights = name, name
		s.Baselines = []string{name}
		s.StdErrors = "cluster:" + name
		c := Comparison{{Name: name, Fit: s}, {Name: "b", Fit: fitOf("x")}}

		page := written(t, c, HTML)
		bare := regexp.MustCompile(`</?(meta|table|thead|tbody|tr|th|td|p|small)\b[^<>]*>`).ReplaceAllString(page, "")
		if strings.ContainsAny(bare, `<>"`) || name != "*" && strings.Count(html.UnescapeString(bare), name) != 6 {
			t.Errorf("%q gave the HTML\n%s", name, page)
		}

		text := written(t, c, Markdown)
		bare = escape.ReplaceAllString(text, "")
		kept := name == "*" || strings.Count(html.UnescapeString(escape.ReplaceAllString(text, "$1")), name) == 6
		if !kept || strings.ContainsAny(bare, "<>`*[]$~") || strings.Count(bare, "|") != 4*strings.Count(bare, "|\n") {
			t.Errorf("%q gave the Markdown\n%s", name, text)
		}
	}
}

func TestLaTeXCompilesWithNoPackage(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("there is no pdflatex")
	}
	terms := append([]string{}, awkward...)
	for first := ' '; first < 0x400; first += 20 {
		var term []rune
		for r := range rune(20) {
			term = append(term, first+r)
		}
		terms = append(terms, string(term))
	}
	table := written(t, Comparison{{Name: awkward[0], Fit: fitOf(terms...)}, {Name: awkward[1]}}, LaTeX)
	folder := t.TempDir()
	document := `\documentclass{article}\begin{document}` + table + `\end{document}`
	if err := os.WriteFile(filepath.Join(folder, "t.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "pdflatex", "-halt-on-error", "-draftmode", "t.tex")
	cmd.Dir = folder
	if log, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(log), `Overfull \vbox`) {
		t.Errorf("%v\n%s", err, log)
	}
	if got := strings.Count(table, "{}^{**}"); got != len(terms) {
		t.Errorf("the pages have %d of %d terms", got, len(terms))
	}
}

func TestStarsFollowTheirNote(t *testing.T) {
	for p, want := range map[float64]int{0.05: 0, 0.049: 1, 0.01: 1, 0.009: 2, 0.001: 2, 0.0009: 3, math.NaN(): 0} {
		if got := new(Fit).stackOf(Coefficient{P: p}).value.stars; got != want {
			t.Errorf("p = %v has %d stars", p, got)
		}
	}
}

func categoryOf(levels int) Fit {
	var terms []string
	for level := range levels {
		terms = append(terms, fmt.Sprintf("g[%d]", level))
	}
	s := fitOf(append(terms, "x")...)
	for j := range levels {
		s.Coefficients[j].Of = "g"
	}
	return s
}

func TestALongTermIsFoldedUnlessAsked(t *testing.T) {
	short, long := categoryOf(crowded-1), categoryOf(crowded)
	for _, c := range []struct {
		text   string
		levels int
	}{
		{short.String(), crowded - 1}, {long.String(), 0}, {long.Unfolded().String(), crowded},
		{Comparison{{Fit: short}}.String(), crowded - 1}, {Comparison{{Fit: short}, {Fit: long}}.String(), 0},
		{Comparison{{Fit: long.Unfolded()}}.String(), crowded}, {written(t, Comparison{{Fit: long}}, CSV), crowded},
	} {
		if strings.Count(c.text, "\ng[") != c.levels || strings.Contains(c.text, "100 estimates") != (c.levels == 0) {
			t.Errorf("want %d levels in\n%s", c.levels, c.text)
		}
	}
}

func TestEveryGroupIsInEveryFormat(t *testing.T) {
	for _, count := range []int{1, mostColumns - 1, mostColumns, 50} {
		groups := Groups{By: []string{"t", "shop"}, Groups: []Group{{Levels: []string{"0", "lost"}, Error: "too few rows"}}}
		for k := range count {
			groups.Groups = append(groups.Groups, Group{Levels: []string{"1", fmt.Sprintf("shop%dx", k)}, Fit: new(fitOf("slope"))})
		}
		c := Comparison{{Name: "each", Groups: &groups}, {Name: "pooled", Fit: fitOf("slope")}}
		for _, format := range Formats() {
			text := written(t, c, format)
			if format == CSV {
				text += strings.Join(c.NotInCSV(), "\n")
			}
			if got := len(regexp.MustCompile(`shop\d+x`).FindAllString(text, -1)); got != count || !strings.Contains(text, "lost: too few rows") {
				t.Errorf("%s has %d of %d groups:\n%s", format, got, count, text)
			}
		}
		if text := written(t, c, CSV); !strings.HasPrefix(text, "model,t_group,shop,term,") || !strings.Contains(text, "\npooled,,,slope,") {
			t.Errorf("got\n%s", text)
		}
		if turned := !strings.Contains(c.String(), "\nslope"); turned != (count+1 > mostColumns) {
			t.Errorf("%d groups gave\n%s", count, c)
		}
	}
}

func BenchmarkCSV(b *testing.B) {
	s := Fit{Coefficients: make([]Coefficient, 140_000)}
	r := rand.New(rand.NewPCG(1, 2))
	for j := range s.Coefficients {
		x := r.NormFloat64()
		s.Coefficients[j] = Coefficient{Term: "price", Estimate: x, StdError: x / 3, T: 7 * x, P: math.Exp(-20 * x * x), Low: x / 7, High: x * x}
	}
	for b.Loop() {
		if err := (Comparison{{Fit: s}}).Write(io.Discard, CSV); err != nil {
			b.Fatal(err)
		}
	}
}
