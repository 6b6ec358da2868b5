// Package inflate unpacks DEFLATE (RFC 1951), as zip archives hold it, and gzip (RFC 1952).
//
// One table gives the codewords of several literals and a match at once. What that lacks is decoded a symbol at a time.
package inflate

import (
	"errors"
	"io"
)

var errCorrupt = errors.New("invalid compressed data")

const (
	history      = 32 << 10 // the farthest that a match reaches back
	longestMatch = 258
	windowSize   = 2 * history
	windowFull   = windowSize - 2*longestMatch
)

type reader struct {
	input

	inBlock, final bool
	kind           blockKind
	stored         uint // bytes that are left of a stored block

	main, distances code
	fixed           bool // they are the format's fixed codes
	steps           [1 << stepBits]step

	written, given uint // places in the window
	outcome        error
	window         [windowSize + stepMatch]byte
}

// NewReader unpacks one stream of DEFLATE, and may read past its end. It is a [zip.Decompressor].
func NewReader(packed io.Reader) io.ReadCloser {
	r := new(reader)
	r.r = packed
	return io.NopCloser(r)
}

func (r *reader) Read(p []byte) (int, error) {
	if r.given == r.written && r.outcome == nil {
		if r.written >= windowFull {
			copy(r.window[:], r.window[r.written-history:r.written])
			r.written, r.given = history, history
		}
		r.outcome = r.decode(min(r.written+uint(len(p)), windowFull))
	}
	n := copy(p, r.window[r.given:r.written])
	r.given += uint(n)
	if r.given < r.written {
		return n, nil
	}
	return n, r.outcome
}

// decode fills the window up to a limit, or a match beyond.
func (r *reader) decode(limit uint) error {
	for r.written < limit {
		var err error
		sound := r.written
		switch {
		case !r.inBlock && r.final:
			return io.EOF
		case !r.inBlock:
			err = r.readHeader()
		case r.kind == storedBlock:
			r.copyStored(limit)
		default:
			r.takeSteps(limit)
			sound = r.written
			err = r.decodeSymbol()
		}
		if err = r.check(err); err != nil {
			r.written = sound
			return err
		}
	}
	return nil
}
