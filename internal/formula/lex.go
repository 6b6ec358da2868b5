package formula

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// end is the Op of the token after the last.
const end Op = 0

// next reads the following token into p.token, as a node with no arguments.
// Punctuation is its own Op.
func (p *parser) next() {
	p.previous = p.token
	rest := strings.TrimLeftFunc(p.text[p.token.To:], unicode.IsSpace)
	t := Expr{From: len(p.text) - len(rest)}
	var length int
	switch name, number := nameLength(rest), numberLength(rest); {
	case rest == "":
		t.Op = end
	case strings.HasPrefix(rest, "..") && p.previous.Op == Number:
		t.Op, length = Range, 2
	case number > 0:
		var err error
		if t.Value, err = strconv.ParseFloat(rest[:number], 64); err != nil {
			p.fail(t.From, "the number is too large")
		}
		t.Op, length = Number, number
	case name > 0:
		t.Op, length = Name, name
		t.Name = rest[:name]
	case rest[0] == '`':
		t.Op = Name
		t.Name, length = p.backticked(rest, t.From)
	case rest[0] == '"' || rest[0] == '\'':
		t.Op = Text
		t.Name, length = p.quoted(rest, t.From)
	default:
		t.Op, length = p.punctuation(rest, t.From)
	}
	t.To = t.From + length
	if p.err == nil { // fail has made the token the end
		p.token = t
	}
}

// punctuation reads an operator, a bracket or a comma.
func (p *parser) punctuation(text string, from int) (op Op, length int) {
	for _, long := range longOperators {
		if strings.HasPrefix(text, long.spelling) {
			return long.op, len(long.spelling)
		}
	}
	if !strings.ContainsRune("~+-*/:^(),=.<>&|!", rune(text[0])) {
		r, _ := utf8.DecodeRuneInString(text)
		p.fail(from, "%q has no meaning here; %s", r, cmp.Or(signHints[r], "put backticks around a name that holds it"))
	}
	return Op(text[0]), 1
}

// signHints says what to write for the signs of other languages.
var signHints = map[rune]string{
	'$': "write a column's name alone, as x for df$x, and put backticks around a name that holds it",
	'[': `write a list as in x %in% c("a", "b"), and put backticks around a name that holds it`,
	'%': "write 5% as 0.05 and a remainder as a %% b, and put backticks around a name that holds it",
	'“': straightQuotes, '”': straightQuotes, '‘': straightQuotes, '’': straightQuotes,
}

const straightQuotes = `write text in straight quotes, as in "Seoul", and put backticks around a name that holds it`

// quoted reads text in quotes. Inside, a backslash escapes a quote or another backslash, and is otherwise itself.
func (p *parser) quoted(text string, from int) (content string, length int) {
	var unescaped strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return unescaped.String(), i + 1
		}
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\"'`, text[i+1]) >= 0 {
			i++
		}
		unescaped.WriteByte(text[i])
	}
	p.fail(from, "this quote is never closed; close it, or put backticks around a name that holds it")
	return "", len(text)
}

// backticked reads a name in backticks, inside which a backtick is doubled.
func (p *parser) backticked(text string, from int) (name string, length int) {
	for length = 1; ; length += 2 {
		i := strings.IndexByte(text[length:], '`')
		if i < 0 {
			p.fail(from, "this backtick is never closed")
			return "", len(text)
		}
		length += i
		if !strings.HasPrefix(text[length:], "``") {
			return strings.ReplaceAll(text[1:length], "``", "`"), length + 1
		}
	}
}

// nameLength returns the length of the plain name that starts the text.
func nameLength(text string) int {
	n := strings.IndexFunc(text, func(r rune) bool {
		if r < utf8.RuneSelf {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
		}
		return unicode.In(r, unicode.White_Space, unicode.Sm, unicode.Pd, unicode.Pi, unicode.Pf)
	})
	if n < 0 {
		n = len(text)
	}
	if numberLength(text) > 0 || strings.Trim(text[:n], ".") == "" {
		return 0
	}
	return n
}

// numberLength returns the length of the number that starts the text.
func numberLength(text string) int {
	skipDigits := func(from int) int { return len(text) - len(strings.TrimLeft(text[from:], "0123456789")) }
	n := skipDigits(0)
	hasPoint := strings.HasPrefix(text[n:], ".") && !strings.HasPrefix(text[n:], "..")
	if hasPoint && (n > 0 || skipDigits(1) > 1) { // a point alone is no number
		n = skipDigits(n + 1)
	}
	if n > 0 && n+1 < len(text) && (text[n] == 'e' || text[n] == 'E') {
		exponent := n + 1
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if skipDigits(exponent) > exponent {
			n = skipDigits(exponent)
		}
	}
	return n
}
