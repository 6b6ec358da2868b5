package main

import "github.com/mmcloughlin/avo/reg"

func init() {
	units["extended"] = func(a *asm) {
		a.both("centreDD", "func(dstHi, dstLo, x *float64, n int, scale, offset float64)", func() {
			dst := a.pairArg("dst")
			x := a.arg("x")
			scale := a.broadcastArg("scale")
			offset := a.broadcastArg("offset")
			a.each(func(i reg.Register) { a.storePair(a.twoSum(a.mul(scale, at(x, i)), offset), dst, i) })
		})
		a.both("multiplyDD", "func(dstHi, dstLo, xHi, xLo, yHi, yLo *float64, n int)", func() {
			dst := a.pairArg("dst")
			x := a.pairArg("x")
			y := a.pairArg("y")
			a.each(func(i reg.Register) { a.storePair(a.join(a.mulPairs(a.loadPair(x, i), a.loadPair(y, i))), dst, i) })
		})
		a.both("addScaledDD", "func(dstHi, dstLo, xHi, xLo *float64, n int, aHi, aLo float64)", func() {
			dst := a.pairArg("dst")
			x := a.pairArg("x")
			scale := pair{a.broadcastArg("aHi"), a.broadcastArg("aLo")}
			a.each(func(i reg.Register) {
				a.storePair(a.addPairs(a.loadPair(dst, i), a.mulPairs(a.loadPair(x, i), scale)), dst, i)
			})
		})
	}
}

// pair is a vector of double-double numbers. Its arithmetic mirrors package dd.
type pair struct{ hi, lo vec }

// pairPointer points into a dd.Vector.
type pairPointer struct{ hi, lo reg.GPVirtual }

func (a *asm) pairArg(name string) pairPointer {
	return pairPointer{a.arg(name + "Hi"), a.arg(name + "Lo")}
}

func (a *asm) loadPair(p pairPointer, i reg.Register) pair {
	return pair{a.load(at(p.hi, i)), a.load(at(p.lo, i))}
}

func (a *asm) storePair(x pair, p pairPointer, i reg.Register) {
	a.VMOVUPD(x.hi, at(p.hi, i))
	a.VMOVUPD(x.lo, at(p.lo, i))
}

func (a *asm) twoSum(x, y vec) pair {
	s := a.add(x, y)
	v := a.sub(s, x)
	return pair{s, a.add(a.sub(x, a.sub(s, v)), a.sub(y, v))}
}

func (a *asm) twoProduct(x, y vec) pair {
	p := a.mul(x, y)
	e := a.clone(p)
	a.VFMSUB231PD(x, y, e)
	return pair{p, e}
}

func (a *asm) join(x pair) pair {
	s := a.add(x.hi, x.lo)
	return pair{s, a.sub(x.lo, a.sub(s, x.hi))}
}

func (a *asm) addPairs(x, y pair) pair {
	low := a.add(x.lo, y.lo)
	s := a.twoSum(x.hi, y.hi)
	return a.join(pair{s.hi, a.add(s.lo, low)})
}

// mulPairs returns x·y, not yet joined.
func (a *asm) mulPairs(x, y pair) pair {
	p := a.twoProduct(x.hi, y.hi)
	a.VFMADD231PD(x.hi, y.lo, p.lo)
	a.VFMADD231PD(x.lo, y.hi, p.lo)
	return p
}
