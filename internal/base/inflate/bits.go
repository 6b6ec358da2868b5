package inflate

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	inputSize = 32 << 10
	wordBytes = 8
)

// input is a stream of bits, the lowest of each byte first.
type input struct {
	r       io.Reader
	err     error // of r
	at, end uint  // in bits
	buffer  [inputSize + wordBytes]byte
}

// word returns at least 57 bits from a place in the buffer.
func (in *input) word(at uint) uint64 {
	return binary.LittleEndian.Uint64(in.buffer[at/8%inputSize:]) >> (at % 8)
}

// peek returns the next word. Any bits past the end are arbitrary, and check finds those that were used.
func (in *input) peek() uint64 {
	if in.at+8*wordBytes > in.end {
		in.refill()
	}
	return in.word(in.at)
}

func (in *input) refill() {
	if in.err != nil {
		return
	}
	held := copy(in.buffer[:], in.buffer[in.at/8:in.end/8])
	for held <= wordBytes && in.err == nil {
		var n int
		n, in.err = in.r.Read(in.buffer[held:inputSize])
		held += n
	}
	in.at, in.end = in.at%8, 8*uint(held)
}

// take returns the next n bits.
func (in *input) take(n uint) uint {
	value := in.peek() & (1<<n - 1)
	in.at += n
	return uint(value)
}

func (in *input) align() { in.at += -in.at % 8 }

// check returns the outcome of a step, unless that ran past the end.
func (in *input) check(outcome error) error {
	switch {
	case in.at <= in.end:
		return outcome
	case errors.Is(in.err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return in.err
}
