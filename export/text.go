package export

import "strings"

// each returns the text of every item.
func each[T any](items []T, show func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return texts
}

// nesting returns the greatest depth of brackets in a text, outside its quotes.
// A bracket adds weigh(before) to the depth, where before is the text so far inside the enclosing bracket.
func nesting(text string, weigh func(before []byte) int) (deepest int) {
	type level struct {
		depth  int
		before []byte
	}
	var quote byte
	levels := []level{{}}
	for _, b := range []byte(text) {
		switch top := &levels[len(levels)-1]; {
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"' || b == '\'':
			quote = b
		case b == '(':
			depth := top.depth + weigh(top.before)
			levels = append(levels, level{depth: depth})
			deepest = max(deepest, depth)
		case b == ')':
			levels = levels[:len(levels)-1]
		default:
			top.before = append(top.before, b)
		}
	}
	return deepest
}

// quoted returns text between two marks, with each mark inside it doubled, as SQL and Excel have it.
func quoted(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

// capitalised returns a word of ASCII with its first letter in upper case.
func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
