package xlsx

import (
	"strings"
	"unicode/utf8"
)

// cutPlain takes the token that starts some text, and returns its length. That is 0 unless it is whole and plain:
// characters that stand for themselves, or a tag in the form <a:b c="d"/> with names of ASCII letters and digits.
func (t *token) cutPlain(text string) int {
	if len(text) < len("<a>") {
		return 0
	}
	if text[0] != '<' {
		end := skipLiteral(text, 0, '<')
		if !isAt(text, end, '<') {
			return 0
		}
		t.kind, t.text = characters, text[:end]
		return end
	}
	first := 1
	t.kind = startTag
	if text[1] == '/' {
		first, t.kind = 2, endTag
	}
	local, end := skipName(text, first)
	if end == local {
		return 0
	}
	t.name, t.local = text[first:end], text[local:end]
	if t.kind == startTag {
		end = t.cutAttributes(text, end)
	}
	if !isAt(text, end, '>') {
		return 0
	}
	return end + 1
}

// cutAttributes takes the rest of a start tag, and returns where its bracket should be.
func (t *token) cutAttributes(text string, at int) int {
	t.attributes = t.attributes[:0]
	for isAt(text, at, ' ') {
		at++
		local, end := skipName(text, at)
		if end == local || !strings.HasPrefix(text[end:], `="`) {
			break
		}
		quote := skipLiteral(text, end+2, '"')
		if !isAt(text, quote, '"') {
			break
		}
		t.attributes = append(t.attributes, attribute{text[local:end], text[end+2 : quote]})
		at = quote + 1
	}
	if t.empty = strings.HasPrefix(text[at:], "/>"); t.empty {
		at++
	}
	return at
}

func isAt(text string, at int, c byte) bool { return at < len(text) && text[at] == c }

// skipName returns where a name starts once it has lost its prefix, and where it ends.
func skipName(text string, at int) (local, end int) {
	local, end = at, skipWord(text, at)
	if end > local && isAt(text, end, ':') {
		local, end = end+1, skipWord(text, end+1)
	}
	return local, end
}

func skipWord(text string, from int) int {
	at := from
	for at < len(text) && ((text[at]|0x20)-'a' < 26 || at > from && text[at]-'0' < 10) {
		at++
	}
	return at
}

// skipLiteral passes the characters that stand for themselves wherever they are, up to a delimiter.
func skipLiteral(text string, at int, delimiter byte) int {
	for at < len(text) {
		c, size := rune(text[at]), 1
		switch {
		case c >= utf8.RuneSelf:
			if c, size = utf8.DecodeRuneInString(text[at:]); utf8.RuneError <= c && c <= 0xffff {
				return at
			}
		case c == rune(delimiter), c == '<', c == '>', c == '&', c < ' ' && c != '\n' && c != '\t':
			return at
		}
		at += size
	}
	return at
}
