package inflate

const (
	stepBits    = 11
	vectorBytes = 16
	stepMatch   = 2 * vectorBytes // the longest
)

// vector is copied by one load and one store.
type vector [vectorBytes]byte

// step is all that the next stepBits bits say: up to two literals, and then perhaps a short match.
type step struct {
	bits     uint8 // all that it takes; 0 if there is no step
	codeBits uint8 // those before the extra bits of its distance
	literals uint8
	length   uint8
	literal  [2]byte
	distance uint16 // the least
}

// tabulate lists the steps of the block's codes.
func (r *reader) tabulate() {
	const idle = 1 << 10 // a step with no match copies all the same, and recent bytes would be slow to load
	clear(r.steps[:])
	r.extend(step{distance: idle}, 0)
}

// extend lists the steps that start with some literals, whose codewords make a prefix.
func (r *reader) extend(start step, prefix uint) {
	for _, w := range r.main.upTo(stepBits - start.bits) {
		s := start
		s.bits += uint8(w.length)
		s.codeBits = s.bits
		longer := prefix | uint(w.bits)<<start.bits
		switch symbol := uint(w.symbol); {
		case symbol < endOfBlock && int(s.literals) < len(s.literal):
			s.literal[s.literals] = byte(symbol)
			s.literals++
			r.list(s, longer)
			r.extend(s, longer)
		case firstLength <= symbol && symbol < firstLength+lengthSymbols:
			r.addMatches(s, longer, lengthSpan(symbol))
		}
	}
}

// addMatches lists the steps that go on from the codeword of some lengths.
func (r *reader) addMatches(s step, prefix uint, lengths span) {
	before := s.bits + uint8(lengths.extra)
	if before >= stepBits {
		return
	}
	for i := uint(0); i < 1<<lengths.extra && lengths.base+i <= stepMatch; i++ {
		for _, w := range r.distances.upTo(stepBits - before) {
			distances := distanceSpan(uint(w.symbol))
			if w.symbol >= distanceSymbols || distances.base < lengths.base+i {
				continue // it is no distance, or the match may overlap its copy
			}
			match := s
			match.length = uint8(lengths.base + i)
			match.distance = uint16(distances.base)
			match.codeBits = before + uint8(w.length)
			match.bits = match.codeBits + uint8(distances.extra)
			r.list(match, prefix|i<<s.bits|uint(w.bits)<<before)
		}
	}
}

// list enters a step wherever the bits start with its prefix.
func (r *reader) list(s step, prefix uint) {
	for i, stride := prefix, uint(1)<<s.codeBits; i < 1<<stepBits; i += stride {
		r.steps[i] = s
	}
}

// takeSteps decodes up to a limit, or until there is no step. Each does the same work, whatever it holds:
// in a table of numbers, literals and matches alternate at random, and a branch on them would often be mispredicted.
func (r *reader) takeSteps(limit uint) {
	at, written := r.at, r.written
	word := r.word(at)
	s := &r.steps[word%(1<<stepBits)]
	for end := r.end; s.bits != 0 && at+8*wordBytes <= end && written < limit; {
		bits := uint(s.bits) % 64
		rest := word >> bits
		distance := uint(s.distance) + uint((word-rest<<bits)>>(s.codeBits%64))
		to := written + uint(s.literals)
		if distance > to {
			break
		}
		*(*[2]byte)(r.window[written%windowSize:]) = s.literal
		from := (to - distance) % windowSize
		source := (*[stepMatch]byte)(r.window[from : from+stepMatch])
		target := (*[stepMatch]byte)(r.window[to%windowSize : to%windowSize+stepMatch])
		*(*vector)(target[:]) = vector(source[:])
		if s.length > vectorBytes {
			*(*vector)(target[vectorBytes:]) = vector(source[vectorBytes:])
		}
		written = to + uint(s.length)
		s = &r.steps[rest%(1<<stepBits)]
		at += bits
		word = r.word(at)
	}
	r.at, r.written = at, written
}
