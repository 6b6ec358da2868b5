package jsonl

import (
	"bytes"
	"encoding/json"
)

const space = " \t\r\n"

// member is a key and its value, as a line spells them.
type member struct{ key, value []byte }

// split appends an object's members in their order, which a map would lose.
func split(members []member, text []byte) (_ []member, ok bool) {
	text, ok = bytes.CutPrefix(text, []byte("{"))
	if ok && string(bytes.Trim(text, space)) == "}" {
		return members, true
	}
	for end := byte(','); ok && end == ','; {
		var m member
		var colon byte
		m.key, colon, text = cutValue(text)
		m.value, end, text = cutValue(text)
		ok = colon == ':' && m.key[0] == '"' && (end == ',' || end == '}')
		members = append(members, m)
	}
	return members, ok && len(text) == 0
}

// cutValue cuts text at the first punctuation outside strings and brackets, which it also returns.
// That is 0 if the value is not valid. Package json checks all but the plainest.
func cutValue(text []byte) (value []byte, end byte, rest []byte) {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\n') {
		text = text[1:]
	}
	if n := plainLength(text); n > 0 && n < len(text) && isPunctuation(text[n]) {
		return text[:n], text[n], text[n+1:]
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case depth == 0 && isPunctuation(c):
			if value = bytes.Trim(text[:i], space); !isValid(value) {
				return nil, 0, nil
			}
			return value, c, text[i+1:]
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return nil, 0, nil
}

func isPunctuation(c byte) bool { return c == ',' || c == ':' || c == '}' }

// plainLength returns the length of the string with no escape, or the number
// with no exponent, that starts the text. It is 0 for anything else.
func plainLength(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	if text[0] == '"' {
		for i := 1; i < len(text) && text[i] >= ' ' && text[i] != '\\'; i++ {
			if text[i] == '"' {
				return i + 1
			}
		}
		return 0
	}
	first := 0
	if text[0] == '-' {
		first = 1
	}
	point := skipDigits(text, first)
	if point == first || point > first+1 && text[first] == '0' {
		return 0
	}
	if point < len(text) && text[point] == '.' {
		if end := skipDigits(text, point+1); end > point+1 {
			return end
		}
	}
	return point
}

func skipDigits(text []byte, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// isValid reports whether a value is JSON, or would be but for the words that Python's json.dumps adds.
func isValid(value []byte) bool {
	switch string(value) {
	case "null", "true", "false", "NaN", "Infinity", "-Infinity":
		return true
	}
	if json.Valid(value) {
		return true
	}
	for _, word := range []string{"NaN", "-Infinity", "Infinity"} {
		value = bytes.ReplaceAll(value, []byte(word), []byte(" 0 "))
	}
	return len(value) > 0 && (value[0] == '{' || value[0] == '[') && json.Valid(value)
}

// unquote returns the text of a valid string. Bytes that are not UTF-8 stay, so that they are noticed.
func unquote(value []byte) []byte {
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	_ = json.Unmarshal(value, &text)
	return []byte(text)
}
