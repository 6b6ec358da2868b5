package read

import "encoding/binary"

// WholeKey returns 1 plus the number that some text is, if it has up to nine digits and no leading zero, and otherwise 0.
func WholeKey(text []byte) uint32 {
	n := len(text)
	if n < 1 || n > 8 || cap(text) < 8 || text[0] == '0' {
		return WholeKeyOf(text)
	}
	// Eight bytes at once, since a loop over ids of several lengths would be mispredicted. The last digit goes to the top byte.
	const zeros, highs = 0x3030303030303030, 0x8080808080808080
	digits := (binary.LittleEndian.Uint64(text[:8]) ^ zeros) << (64 - 8*n)
	if (digits|(digits+0x7676767676767676))&highs != 0 {
		return 0
	}
	pairs := (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	fours := (pairs * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return uint32(fours*(10000<<32+1)>>32) + 1
}

// WholeKeyOf is WholeKey, one digit at a time.
func WholeKeyOf[T string | []byte](text T) uint32 {
	if len(text) == 0 || len(text) > 9 || text[0] == '0' && len(text) > 1 {
		return 0
	}
	var number uint32
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0
		}
		number = 10*number + uint32(digit)
	}
	return number + 1
}
