package envelope

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// checksum returns the SHA-256 of a valid JSON object in a canonical form, with its own checksum empty.
//
// That form has no blanks, one spelling for each string and number, and the
// keys in a set order. So the checksum depends on the values alone: not on how
// the file is formatted, and not on the types that read it.
func checksum(text []byte, order keyOrder) string {
	c := canonicaliser{text: text, order: order}
	sum := sha256.New()
	// The outermost object goes straight to the hash, since it may be large.
	c.next()
	unordered, members := c.members(make([]byte, 0, len(text)), document)
	writeObject(unordered, members, func(text []byte) { sum.Write(text) })
	return hex.EncodeToString(sum.Sum(nil))
}

// keyOrder compares two keys of an object that stands under a parent key.
type keyOrder func(parent, a, b string) int

// document is the parent of the outermost object.
const document = ""

func alphabetical(_, a, b string) int { return strings.Compare(a, b) }

// canonicaliser consumes JSON that is known to be valid.
type canonicaliser struct {
	text    []byte
	order   keyOrder
	scratch []byte
}

// next skips blanks and punctuation, and returns the first byte of what follows.
func (c *canonicaliser) next() byte {
	c.text = bytes.TrimLeft(c.text, " \t\r\n,:")
	return c.text[0]
}

func (c *canonicaliser) take(n int) []byte {
	taken := c.text[:n]
	c.text = c.text[n:]
	return taken
}

// value appends the next value, which stands under a key.
func (c *canonicaliser) value(dst []byte, key string) []byte {
	switch c.next() {
	case '{':
		return c.object(dst, key)
	case '[':
		dst = append(dst, c.take(1)...)
		for first := true; c.next() != ']'; first = false {
			if !first {
				dst = append(dst, ',')
			}
			dst = c.value(dst, key)
		}
		return append(dst, c.take(1)...)
	case '"':
		return append(dst, c.quoted()...)
	}
	return appendLiteral(dst, c.take(bytes.IndexAny(c.text, " \t\r\n,]}")))
}

// member is a key of an object, and where its text lies.
type member struct {
	key      string
	from, to int
}

func (c *canonicaliser) object(dst []byte, parent string) []byte {
	start := len(dst)
	dst, members := c.members(dst, parent)
	c.scratch = append(c.scratch[:0], dst[start:]...)
	dst = dst[:start]
	writeObject(c.scratch, members, func(text []byte) { dst = append(dst, text...) })
	return dst
}

// members appends those of an object as they come, and lists them in the order of their keys.
func (c *canonicaliser) members(dst []byte, parent string) ([]byte, []member) {
	members := make([]member, 0, 8)
	start := len(dst)
	for c.take(1); c.next() != '}'; {
		quoted := c.quoted()
		key := string(quoted[1 : len(quoted)-1])
		if bytes.ContainsRune(quoted, '\\') {
			key = unquote(quoted)
		}
		from := len(dst)
		dst = c.value(append(append(dst, quoted...), ':'), cmp.Or(key, "(empty)"))
		if parent == document && key == "checksum" {
			dst = append(dst[:from], `"checksum":""`...)
		}
		members = append(members, member{key, from - start, len(dst) - start})
	}
	c.take(1)
	slices.SortStableFunc(members, func(a, b member) int { return c.order(parent, a.key, b.key) })
	return dst, members
}

func writeObject(text []byte, members []member, write func([]byte)) {
	write(punctuation[:1])
	for i, m := range members {
		if i > 0 {
			write(punctuation[1:2])
		}
		write(text[m.from:m.to])
	}
	write(punctuation[2:])
}

var punctuation = []byte("{,}")

// unquote returns the text of a valid string.
func unquote(quoted []byte) (text string) {
	_ = json.Unmarshal(quoted, &text)
	return text
}

// quoted returns the next string as encoding/json spells it.
func (c *canonicaliser) quoted() []byte {
	end, plain := 1, true
	for ; c.text[end] != '"'; end++ {
		switch b := c.text[end]; {
		case b == '\\':
			plain = false
			end++
		case b >= utf8.RuneSelf, b == '<', b == '>', b == '&':
			plain = false
		}
	}
	quoted := c.take(end + 1)
	if plain {
		return quoted
	}
	quoted, _ = json.Marshal(unquote(quoted))
	return quoted
}

// appendLiteral appends true, false, null, a whole number as it is, or another as encoding/json spells it.
func appendLiteral(dst, literal []byte) []byte {
	if literal[0] > '9' || !bytes.ContainsAny(literal, ".eE") {
		return append(dst, literal...)
	}
	x, err := strconv.ParseFloat(string(literal), 64)
	if err != nil {
		return append(dst, literal...)
	}
	if size := math.Abs(x); size == 0 || 1e-6 <= size && size < 1e21 {
		return strconv.AppendFloat(dst, x, 'f', -1, 64)
	}
	return append(dst, strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)...)
}
