package design

import (
	"fmt"
	"slices"
)

// signatures returns a key for each effect. Effects with one key have the same
// columns in any two designs that learned from the same rows.
func (d *Design) signatures() []string {
	keys := make([]string, len(d.Effects))
	for e, effect := range d.Effects {
		var key []byte
		for _, p := range effect.Powers {
			key = fmt.Appendf(key, "%q^%d%t", d.Variables[p.Variable].Name, p.Degree, p.Centred)
		}
		for k, c := range d.Groups[effect.Group].Categories {
			key = fmt.Appendf(key, "%q%q%t", d.Categories[c].Name, d.Categories[c].Baseline, effect.Contrast[k])
		}
		keys[e] = string(key)
	}
	return keys
}

// Within returns, for each of d's effects, the same effect of a larger design
// with the same response, or nil if that lacks any.
func (d *Design) Within(larger *Design) []int {
	if d.Intercept != larger.Intercept || d.Target().Label != larger.Target().Label || d.OffsetLabel() != larger.OffsetLabel() {
		return nil
	}
	if d.Smooths != nil || larger.Smooths != nil { // their sums are never extended, and their levels may be open
		return nil
	}
	if (d.Curve == nil) != (larger.Curve == nil) { // only one has its response centred
		return nil
	}
	for _, c := range d.Categories { // an absorbed one is in no effect
		if !slices.ContainsFunc(larger.Categories, func(other Category) bool { return other.Name == c.Name && other.Baseline == c.Baseline }) {
			return nil
		}
	}
	index := map[string]int{}
	for e, key := range larger.signatures() {
		index[key] = e
	}
	effects := make([]int, len(d.Effects))
	for e, key := range d.signatures() {
		var found bool
		if effects[e], found = index[key]; !found {
			return nil
		}
	}
	return effects
}
