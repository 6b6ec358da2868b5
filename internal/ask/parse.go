package ask

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
)

// parser reads a hypothesis:
//
//	hypothesis = chain {"," chain}
//	chain      = sum {"=" sum}
//	sum        = product {("+" | "-") product}
//	product    = operand {["*" | "/"] operand}
//	operand    = {"+" | "-"} (number | name | "(" sum ")")
//
// A name may hold any character, so it is found by looking for the model's own.
type parser struct {
	rest         string
	coefficients []linear.Coefficient
	baselines    []string
	held         []string // the coefficients that lie on a bound
	depth        int
}

var minusOne = dd.Of(-1)

// parse returns the equations of a hypothesis, each as its left side less its right.
func parse(text string, coefficients []linear.Coefficient, baselines, held []string) (equations []linear.Combination, err error) {
	p := parser{rest: norm.NFC.String(text), coefficients: coefficients, baselines: baselines, held: held}
	for more := true; more; more = p.take(",") {
		var sides []linear.Combination
		for more := true; more; more = p.take("==") || p.take("=") {
			side, err := p.sum()
			if err != nil {
				return nil, err
			}
			sides = append(sides, side)
		}
		if len(sides) == 1 {
			sides = append(sides, nil)
		}
		for k, right := range sides[1:] {
			equations = append(equations, sides[k].Plus(right, minusOne))
		}
	}
	if p.rest != "" {
		return nil, fmt.Errorf("%s is out of place; write equations such as a = b, or x + 2 * z = 1", read.Quote(p.rest))
	}
	extreme := func(e linear.Entry) bool { return !(math.Abs(math.Log10(math.Abs(e.Weight.Hi))) < 300) }
	if slices.ContainsFunc(slices.Concat(equations...), extreme) {
		return nil, errors.New("a number in it is too large or too small")
	}
	return equations, nil
}

// take passes over any spaces, and a sign if that comes next.
func (p *parser) take(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), sign)
	return found
}

// next reports whether one of some characters comes next, or the end.
func next(text, characters string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.ContainsAny(text[:1], characters)
}

func (p *parser) sum() (linear.Combination, error) {
	total, err := p.product()
	for err == nil && p.rest != "" && next(p.rest, "+-") {
		var term linear.Combination
		term, err = p.product() // which takes the sign
		total = total.Plus(term, dd.Of(1))
	}
	return total, err
}

func (p *parser) product() (linear.Combination, error) {
	left, err := p.operand()
	for err == nil && !next(p.rest, "+-=,)<>!") {
		divides := !p.take("*") && p.take("/")
		var right linear.Combination
		if right, err = p.operand(); err != nil {
			break
		}
		switch {
		case divides && len(right) == 0:
			err = errors.New("it divides by 0")
		case divides && isNumber(right):
			left = left.Times(dd.Of(1).Div(right.At(linear.Constant)))
		case isNumber(right):
			left = left.Times(right.At(linear.Constant))
		case !divides && isNumber(left):
			left = right.Times(left.At(linear.Constant))
		default:
			err = errors.New("it is not linear; multiply or divide a coefficient only by a number, and write an interaction as a:b")
		}
	}
	return left, err
}

func isNumber(c linear.Combination) bool { return len(c) == 0 || c[0].Index == linear.Constant }

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

func (p *parser) operand() (linear.Combination, error) {
	const deepest = 100
	p.depth++
	defer func() { p.depth-- }()
	p.rest = strings.TrimSpace(p.rest)
	number := numberPattern.FindString(p.rest)
	j, length := p.name()
	switch {
	case p.depth > deepest:
		return nil, errors.New("it is nested too deeply")
	case length > len(number):
		p.rest = p.rest[length:]
		switch c := p.coefficients[j]; {
		case slices.Contains(p.held, c.Name):
			return nil, fmt.Errorf("%s lies on a bound, so it has no standard error; fit without that bound to test it", c.Name)
		case c.Combination == nil:
			return nil, fmt.Errorf("the fit left out %s, since the other columns determine it, so it has no estimate", c.Name)
		}
		return linear.Only(j), nil
	case number != "":
		p.rest = p.rest[len(number):]
		value, _ := strconv.ParseFloat(number, 64) // parse refuses an infinite one
		return linear.Only(linear.Constant).Times(dd.Of(value)), nil
	case p.take("+"):
		return p.operand()
	case p.take("-"):
		operand, err := p.operand()
		return operand.Times(minusOne), err
	case p.take("("):
		sum, err := p.sum()
		if err == nil && !p.take(")") {
			err = errors.New("a ( has no )")
		}
		return sum, err
	}
	return nil, p.unknown()
}

// afterName is what may follow a name.
const afterName = "+-*/=,)<>!"

// name returns the coefficient whose name comes next, and the length of that, or 0.
// It takes the longest that is spelt exactly or, failing that, but for spaces and backticks.
func (p *parser) name() (coefficient, length int) {
	for _, match := range []func(text, name string) int{exactly, loosely} {
		for j, c := range p.coefficients {
			if n := match(p.rest, c.Name); n > length && next(p.rest[n:], afterName) {
				coefficient, length = j, n
			}
		}
		if length > 0 {
			break
		}
	}
	return coefficient, length
}

// exactly and loosely return how much of the start of a text spells a name, or 0.
func exactly(text, name string) int {
	switch {
	case strings.HasPrefix(text, name):
		return len(name)
	case strings.HasPrefix(text, "`") && strings.HasPrefix(text[1:], name+"`"):
		return len(name) + 2
	}
	return 0
}

func loosely(text, name string) int {
	const ignored = " `"
	rest := text
	for _, b := range []byte(name) {
		if strings.IndexByte(ignored, b) >= 0 {
			continue
		}
		rest = strings.TrimLeft(rest, ignored)
		if rest == "" || rest[0] != b {
			return 0
		}
		rest = rest[1:]
	}
	return len(text) - len(strings.TrimPrefix(rest, "`"))
}

// unknown returns the error for what stands where a name should.
func (p *parser) unknown() error {
	word := strings.Trim(leadingWord(p.rest), "` ")
	var names, parts []string
	for _, c := range p.coefficients {
		names = append(names, c.Name)
		if strings.HasPrefix(c.Name, word+"[") {
			parts = append(parts, c.Name)
		}
	}
	switch {
	case word == "":
		return errors.New("a coefficient or a number is missing; write equations such as a = b, or x + 2 * z = 1")
	case slices.Contains(p.baselines, word):
		return fmt.Errorf("%s is the baseline, from which the other levels are measured; write 0 in its place", word)
	case parts != nil:
		return fmt.Errorf("%s is a whole term; name a coefficient, such as %s, or give no hypothesis to test every term", word, parts[0])
	}
	return fmt.Errorf("the model has no coefficient %s; %s", read.Quote(word), read.Suggest(word, names, "coefficients"))
}

// leadingWord returns a text up to the first sign that is outside brackets and backticks.
func leadingWord(text string) string {
	depth, quoted := 0, false
	for i, r := range text {
		switch {
		case r == '`':
			quoted = !quoted
		case quoted:
		case depth == 0 && strings.ContainsRune(afterName, r):
			return text[:i]
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		}
	}
	return text
}
