package formula

// IsRandom reports whether a term is a random intercept, such as (1 | g).
func (e *Expr) IsRandom() bool { return e.Op == '|' && e.Args[0].Op == Number && e.Args[0].Value == 1 }

// Crossed returns the operands of a:b:c, or the node itself if it is no such product.
func (e *Expr) Crossed() []*Expr {
	if e.Op != ':' {
		return []*Expr{e}
	}
	return append(e.Args[0].Crossed(), e.Args[1].Crossed()...)
}

// random returns a factor for each grouping of a random intercept. As in lme4, (1 | a/b) is (1 | a) + (1 | a:b).
func (x *expander) random(e *Expr) (s productSet, err error) {
	for _, grouping := range nestings(e.Args[1]) {
		for _, part := range grouping.Crossed() {
			if part.Op != Name && part.Op != Call {
				return s, x.Errorf(part, "%s names no groups; write (1 | g), (1 | a:b) or (1 | a/b), and each in its own brackets", part)
			}
		}
		s.add(x.factor(&Expr{Op: '|', Args: []*Expr{e.Args[0], grouping}, From: e.From, To: e.To}))
	}
	return s, nil
}

// nestings returns a, a:b and a:b:c for a/b/c.
func nestings(e *Expr) []*Expr {
	if e.Op != '/' {
		return []*Expr{e}
	}
	outer := nestings(e.Args[0])
	return append(outer, &Expr{Op: ':', Args: []*Expr{outer[len(outer)-1], e.Args[1]}, From: e.From, To: e.To})
}

// Groupings returns the columns that are themselves the groups of a random intercept.
func (f *Formula) Groupings() (names []*Expr) {
	for e := range f.Right.Nodes() {
		if !e.IsRandom() {
			continue
		}
		all := nestings(e.Args[1])
		for _, part := range all[len(all)-1].Crossed() {
			if part.Op == Name {
				names = append(names, part)
			}
		}
	}
	return names
}
