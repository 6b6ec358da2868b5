package summary

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/base/words"
)

// defineCharacter sets a character that pdfLaTeX has no font for: as itself under XeLaTeX or LuaLaTeX, and else by its number.
const defineCharacter = `\providecommand{\regresschar}[2]{\ifdefined\Umathchar#1\else\texttt{<U+#2>}\fi}` + "\n"

// latex needs no package. A tabular cannot break across pages, so a long table is several.
func (s *sheet) latex(w *bytes.Buffer) {
	const pageRows = 38
	var text strings.Builder
	rows := func(rows [][]cell) {
		for _, row := range rows {
			cells := make([]string, len(row))
			for j, c := range row {
				cells[j] = c.latex()
			}
			text.WriteString(strings.Join(cells, " & ") + " \\\\\n")
		}
		if len(rows) > 0 {
			text.WriteString("\\hline\n")
		}
	}
	for rest, last := s.body, false; !last; {
		n := min(len(rest), pageRows)
		if n < len(rest) && rest[n][0].text == "" { // an error stays beneath its estimate
			n--
		}
		last = len(rest)+len(s.foot) <= pageRows || len(rest) == 0
		fmt.Fprintf(&text, "\\noindent\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("c", len(s.head[0])-1))
		rows(s.head)
		rows(rest[:n])
		rest = rest[n:]
		if last {
			rows(s.foot)
		}
		text.WriteString("\\end{tabular}\\par\\smallskip\n")
	}
	for _, note := range s.notes {
		fmt.Fprintf(&text, "{\\noindent\\footnotesize %s\\par}\n", escapeLaTeX(note))
	}
	if strings.Contains(text.String(), `\regresschar`) {
		w.WriteString(defineCharacter)
	}
	w.WriteString(text.String())
}

func (c cell) latex() string {
	if !c.number {
		return escapeLaTeX(c.text)
	}
	text := strings.ReplaceAll(c.text, ",", "{,}")
	if digits, rest, scientific := strings.Cut(text, "e"); scientific {
		power := strings.TrimSuffix(rest, ")")
		exponent, _ := strconv.Atoi(power)
		text = fmt.Sprintf(`%s{\times}10^{%d}%s`, digits, exponent, rest[len(power):])
	}
	if c.stars > 0 {
		text += "{}^{" + strings.Repeat("*", c.stars) + "}"
	}
	return "$" + text + "$"
}

// latexEscapes also has [ and *, which the \\ before a row would take for its own.
var latexEscapes = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{\char34}`, '`': `\textasciigrave{}`, '\'': `\textquotesingle{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`,
	'²': `$^2$`, '³': `$^3$`, '°': `$^\circ$`, '±': `$\pm$`, '×': `$\times$`, '·': `$\cdot$`, 'µ': `$\mu$`,
	'≤': `$\leq$`, '≥': `$\geq$`, '−': `$-$`, '℃': `$^\circ$C`, 'ο': "o", 'Δ': `$\Delta$`, 'Σ': `$\Sigma$`, 'Ω': `$\Omega$`,
}

// greek names the letters from α on.
var greek = strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma " +
	"sigma tau upsilon phi chi psi omega")

func escapeLaTeX(text string) string {
	var escaped strings.Builder
	runes := []rune(norm.NFC.String(words.Printable(text)))
	for i, r := range runes {
		switch {
		case latexEscapes[r] != "":
			escaped.WriteString(latexEscapes[r])
		case i > 0 && r == runes[i-1] && (r == '-' || r == ','): // which would join into one mark
			escaped.WriteString("{}" + string(r))
		case r < '\x7f' || inEveryLaTeX(r):
			escaped.WriteRune(r)
		case r >= 'α' && r <= 'ω':
			escaped.WriteString(`$\` + greek[r-'α'] + "$")
		default:
			fmt.Fprintf(&escaped, `\regresschar{%c}{%04X}`, r, r)
		}
	}
	return escaped.String()
}

// inEveryLaTeX reports whether the default font has a character: a Latin letter with any accent but an ogonek, and a few more.
func inEveryLaTeX(r rune) bool {
	const ogonek = '\u0328'
	parts := []rune(norm.NFD.String(string(r)))
	return r < 'ſ' && len(parts) == 2 && !slices.Contains(parts, ogonek) || strings.ContainsRune("ßæÆøØœŒłŁı£€¥§–—‘’“”…", r)
}
