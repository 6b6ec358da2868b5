package spell

import (
	"slices"
	"sort"

	"github.com/regress/regress/internal/read"
)

// Ballot is the vote of a column's distinct values on its kind.
//
// Distinct values vote, so that numbers with a typo, or with one word many
// times over, are still numbers: the word is then an error, and never turns
// the column into categories. Of many values, those with the least hashes
// vote. So the outcome depends neither on the order of the rows nor on how
// often each comes.
type Ballot struct {
	voters []voter // by hash
	// Stored says that the file calls the column text, so it cannot be numbers.
	Stored bool
}

const (
	enoughVoters = 32 // for a first guess
	mostVoters   = 256
)

type voter struct {
	hash uint64
	// text is the word of a measure, or the start of other text.
	text string
	vote vote

	decimal   byte // the only decimal mark with which it reads, or 0
	label     bool // a measure such as 12A
	fraction  bool // a measure such as 2.5 kg
	symbol    bool // a measure such as 2 kg
	lookalike bool // text around a date or a decimal, such as "about 2.5"
	serial    bool // a number that a spreadsheet would show as a date from 1982 to 2036
}

type vote uint8

const (
	forText vote = iota
	forNumber
	forTruth
	forTime
	forPacked  // a number that may be a date, such as 20240131
	forMeasure // a number with a word after it
)

// hashOf is FNV-1a, mixed so that its order is fair. It has no seed, since the same file must always read alike.
func hashOf(cell []byte) uint64 {
	const longest = 64 // of a number or a time
	hash := 0xcbf29ce484222325 + uint64(len(cell))
	for _, c := range cell[:min(len(cell), longest)] {
		hash = (hash ^ uint64(c)) * 0x100000001b3
	}
	return (hash ^ hash>>32) * 0x9e3779b97f4a7c15
}

// place returns where a value goes among the voters, and whether it is new and has a vote.
func (b *Ballot) place(hash uint64) (at int, admitted bool) {
	if len(b.voters) == mostVoters && hash >= b.voters[mostVoters-1].hash {
		return 0, false
	}
	at = sort.Search(len(b.voters), func(i int) bool { return b.voters[i].hash >= hash })
	return at, at == len(b.voters) || b.voters[at].hash != hash
}

func (b *Ballot) addVoter(v voter) {
	at, admitted := b.place(v.hash)
	if !admitted {
		return
	}
	if len(b.voters) == 2 { // most columns go on to have enough
		b.voters = slices.Grow(b.voters, enoughVoters-2)
	}
	b.voters = slices.Insert(b.voters[:min(len(b.voters), mostVoters-1)], at, v)
}

// Merge adds another ballot's voters.
func (b *Ballot) Merge(other *Ballot) {
	for _, v := range other.voters {
		b.addVoter(v)
	}
}

// votes is the count of a ballot.
type votes struct {
	numbers, truths, times, text int
	// measures have the commonest word; most of those with another count as text.
	measures, fractions, symbols int
	word                         string
	points, commas               int
	lookalikes, serials, packed  int
}

func (b *Ballot) count() (n votes) {
	n.word = b.commonestWord()
	var labels, worded, rivals int
	for i := range b.voters {
		v := &b.voters[i]
		switch {
		case v.vote == forNumber:
			n.numbers++
		case v.vote == forPacked:
			n.packed++
		case v.vote == forTruth:
			n.truths++
		case v.vote == forTime:
			n.times++
		case v.vote == forMeasure && v.text == n.word:
			n.measures++
			n.fractions += count(v.fraction)
			n.symbols += count(v.symbol)
			labels += count(v.label)
		default:
			n.text++
			rivals += count(v.fraction || v.symbol)
		}
		n.lookalikes += count(v.lookalike && v.vote == forText)
		worded += count(v.lookalike && v.vote == forMeasure)
		n.points += count(v.decimal == '.')
		n.commas += count(v.decimal == ',')
		n.serials += count(v.serial)
	}
	// Among nine such dates or more, another number is a mistake. Among fewer, they are numbers that look like dates.
	if n.packed >= 9*n.numbers {
		n.times += n.packed
	} else {
		n.numbers += n.packed
	}
	if worded > n.measures { // in several units, as 1.2K and 3.4M are
		n.lookalikes += worded
	}
	// Among kilograms, 2.5 lb is a number in the wrong unit. In "1. Yes" and "2. No", no word has several numbers.
	if n.fractions+n.symbols > 2 {
		n.measures += rivals
		n.text -= rivals
	}
	if n.fractions == 0 {
		n.measures -= labels
		n.text += labels
	}
	return n
}

func (b *Ballot) commonestWord() (word string) {
	if !slices.ContainsFunc(b.voters, func(v voter) bool { return v.vote == forMeasure }) {
		return ""
	}
	counts := map[string]int{}
	for _, v := range b.voters {
		if v.vote != forMeasure {
			continue
		}
		counts[v.text]++
		if counts[v.text] > counts[word] {
			word = v.text
		}
	}
	return word
}

// measured reports whether the column is numbers with a unit. A few such
// values as "36 months" or "2.0T" are more likely categories.
func (n votes) measured() bool {
	const few = 12
	return n.measures > max(n.numbers, 4*n.text, 2) && (n.fractions+n.symbols > 0 || n.measures > few)
}

// Kind returns the outcome of the vote.
func (b *Ballot) Kind() read.Kind {
	n := b.count()
	if n.measured() {
		n.numbers += n.measures
	} else {
		n.text += n.measures
	}
	if n.text == 0 {
		n.numbers += n.truths
	} else {
		n.text += n.truths
	}
	kind := Elect(n.numbers, n.times, n.text)
	if kind == read.Number && b.Stored {
		return read.Text
	}
	return kind
}

// Elect returns the kind with the most votes.
func Elect(numbers, times, text int) read.Kind {
	switch max(numbers, times, text) {
	case 0:
		return read.Empty
	case numbers:
		return read.Number
	case times:
		return read.Time
	}
	return read.Text
}

// disguised reports whether a text column seems to be numbers or dates in some spelling that cannot be read.
func (b *Ballot) disguised() bool {
	return len(b.voters) > 2 && 2*b.count().lookalikes > len(b.voters) && b.Kind() == read.Text
}

// SomeText returns one of the values that are text, or "".
func (b *Ballot) SomeText() string {
	for _, v := range b.voters {
		if v.vote == forText {
			return v.text
		}
	}
	return ""
}

// AsStored returns a copy of the ballot for a column that its file calls text.
func (b *Ballot) AsStored() *Ballot { return &Ballot{voters: slices.Clone(b.voters), Stored: true} }
