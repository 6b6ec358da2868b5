package design

// program computes every product that a design needs, each from two earlier
// ones, in the columns of a panel.
type program struct {
	steps []step
	width int // of the panel, with its working columns
}

// step fills one column of the panel.
type step struct {
	op     opcode
	column int
	a, b   int // its operands
}

type opcode int

const (
	fillOnes    opcode = iota
	scaleOnly          // variable a
	scaleCentre        // variable a
	multiplyTwo        // columns a and b
	copyOne            // column a
)

// product names a step by its operands, so that none is done twice.
type product struct {
	op   opcode
	a, b int
}

// compile places the effects in the panel, and orders the steps.
func (d *Design) compile() {
	c := compiler{program: program{width: d.placeEffects()}, done: map[product]int{}}
	c.fill(0, product{op: fillOnes})
	for _, effect := range d.Effects {
		if effect.Column > 0 {
			c.fill(effect.Column, c.productOf(effect.Powers))
		}
	}
	d.program = c.program
	d.findBands()
}

// placeEffects gives each effect its column of the panel, group by group, and returns how many columns that takes.
func (d *Design) placeEffects() (width int) {
	for g := range d.Groups {
		group := &d.Groups[g]
		group.First = width
		if g == 0 && !d.Intercept {
			width++ // the constant
		}
		for _, e := range group.Effects {
			d.Effects[e].Column = width
			width++
		}
		if g == 0 {
			width++ // the response
		}
		group.Width = width - group.First
	}
	return width
}

// compiler writes a program.
type compiler struct {
	program
	done map[product]int // the column that holds each product so far
}

// productOf returns the last step of a product of powers, and adds the steps that it needs first.
func (c *compiler) productOf(powers []Power) product {
	whole := product{op: fillOnes}
	for _, power := range powers {
		base := product{op: scaleOnly, a: power.Variable}
		if power.Centred {
			base.op = scaleCentre
		}
		for range power.Degree {
			if whole.op == fillOnes {
				whole = base
			} else {
				whole = product{multiplyTwo, c.columnOf(whole), c.columnOf(base)}
			}
		}
	}
	return whole
}

// columnOf returns a column that holds a product. It adds a working column if none does.
func (c *compiler) columnOf(what product) int {
	if _, done := c.done[what]; !done {
		c.fill(c.width, what)
		c.width++
	}
	return c.done[what]
}

// fill adds the step that puts a product in a column: a copy, if another column has it.
func (c *compiler) fill(column int, what product) {
	if from, done := c.done[what]; done {
		what = product{op: copyOne, a: from}
	} else {
		c.done[what] = column
	}
	c.steps = append(c.steps, step{what.op, column, what.a, what.b})
}
