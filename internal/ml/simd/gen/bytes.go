package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The Range of package simd is two floats. Avo cannot see the type, so a pointer to floats stands in.
func byteKernels() {
	kernel("roundVec", "func(dst *uint8, x *float32, n int, r *float32, steps float32)", round)
	kernel("softmaxVec", "func(dst *uint8, x, ranges *float32, rows, n, dstRow, xRow int, sharpness float32)", softmax)
	kernel("packStripVec", "func(dst *int8, scale, sum, x *float32, rows, xRow int, steps float32)", packStrip)
	kernel("byteTilesVec", "func(c *float32, a *uint8, ranges *float32, weights *int8, scale, sum, bias *float32, rows, strips, depth, cRow, aRow int)", byteTiles)
}

const leastRange = 1e-20

func lowLanes(v reg.Register) reg.Register { return reg.Vector.Lookup(v.ID().Index(), reg.S128) }

// across fills v with what op makes of all its lanes. It uses register 1.
func (s *isa) across(op func(...Op), v reg.Register) {
	other := s.v(1)
	if s.wide {
		for _, swap := range []uint64{0x4e, 0xb1} {
			VSHUFF32X4(Imm(swap), v, v, other)
			op(other, v, v)
		}
	} else {
		VPERM2F128(Imm(1), v, v, other)
		op(other, v, v)
	}
	for _, swap := range []uint64{0x4e, 0xb1} {
		VPERMILPS(Imm(swap), v, other)
		op(other, v, v)
	}
}

// inFours visits n floats four vectors at a time, and then the rest one at a time.
func (s *isa) inFours(n reg.Register, body func(i reg.Register, vectors int)) {
	i := GP64()
	XORQ(i, i)
	for _, vectors := range []int{4, 1} {
		again, test, last := newLabel("again"), newLabel("test"), GP64()
		LEAQ(Mem{Base: n, Disp: -vectors * s.bytes / 4}, last)
		JMP(LabelRef(test))
		Label(again)
		body(i, vectors)
		ADDQ(U32(vectors*s.bytes/4), i)
		Label(test)
		CMPQ(i, last)
		JLE(LabelRef(again))
	}
}

// extreme fills result with the least or the greatest of n floats, by op. It uses registers 0 and 1.
func (s *isa) extreme(op func(...Op), x, n, result reg.Register) {
	VMOVUPS(Mem{Base: x}, result)
	s.inFours(n, func(i reg.Register, vectors int) {
		VMOVUPS(at(x, i), s.v(0))
		for j := 1; j < vectors; j++ {
			op(at(x, i).Offset(j*s.bytes), s.v(0), s.v(0))
		}
		op(s.v(0), result, result)
	})
	s.across(op, result)
}

// toBytes returns code that stores as bytes the words, from 0 to 255, that word makes of n floats.
// It uses registers 0, 1 and 11 to 14.
func (s *isa) toBytes() func(dst, x, n reg.Register, word func(v reg.Register)) {
	order, lanes := s.v(14), s.bytes/16
	places := GLOBL(newLabel("order"), RODATA|NOPTR)
	for i := range 4 * lanes { // Packing works within 16 bytes, so it deals the four vectors out in turn.
		DATA(4*i, U32(i%lanes*4+i/lanes))
	}
	VMOVUPS(places, order)
	return func(dst, x, n reg.Register, word func(v reg.Register)) {
		s.inFours(n, func(i reg.Register, vectors int) {
			v, out := []reg.Register{s.v(0), s.v(11), s.v(12), s.v(13)}, Mem{Base: dst, Index: i, Scale: 1}
			for j := range vectors {
				VMOVUPS(at(x, i).Offset(j*s.bytes), v[j])
				word(v[j])
			}
			if vectors == 1 {
				s.storeBytes(out)
				return
			}
			VPACKSSDW(v[1], v[0], v[0])
			VPACKSSDW(v[3], v[2], v[2])
			VPACKUSWB(v[2], v[0], v[0])
			VPERMD(v[0], order, v[0])
			VMOVUPS(v[0], out)
		})
	}
}

func round(s *isa) {
	dst, x, n, r := arg("dst"), arg("x"), arg("n"), arg("r")
	low, high, steps := s.v(2), s.v(3), s.splat("steps", 4)
	s.extreme(VMINPS, x, n, low)
	s.extreme(VMAXPS, x, n, high)
	VSUBPS(low, high, high)
	VMAXPS(s.constant(leastRange)(), high, high)
	VDIVPS(high, steps, s.v(5))
	VDIVPS(steps, high, high)
	VMOVSS(lowLanes(low), Mem{Base: r})
	VMOVSS(lowLanes(high), Mem{Base: r, Disp: 4})
	s.toBytes()(dst, x, n, func(v reg.Register) {
		VSUBPS(low, v, v)
		VMULPS(s.v(5), v, v)
		VCVTPS2DQ(v, v)
	})
}

// softmax takes its sharpness in powers of two. It finds the top of every row
// first, and keeps it in the row's Low, so that no row waits for its own.
func softmax(s *isa) {
	dst, ranges, n, dstRow, xRow := arg("dst"), arg("ranges"), arg("n"), arg("dstRow"), arg("xRow")
	top, sum, sharpness := s.v(3), s.v(4), s.splat("sharpness", 5)
	share, one, toBytes := s.share(6), s.constant(1), s.toBytes()
	eachRow := func(body func(x reg.Register, low Mem)) {
		x := arg("x")
		loop(arg("rows"), 1, func(row reg.Register) {
			body(x, Mem{Base: ranges, Index: row, Scale: 8})
			LEAQ(at(x, xRow), x)
		})
	}
	eachRow(func(x reg.Register, low Mem) {
		s.extreme(VMAXPS, x, n, top)
		VMOVSS(lowLanes(top), low)
	})
	eachRow(func(x reg.Register, low Mem) {
		VBROADCASTSS(low, top)
		s.zero(sum)
		toBytes(dst, x, n, func(v reg.Register) {
			VSUBPS(top, v, v)
			VMULPS(sharpness, v, v)
			share(v)
			VCVTPS2DQ(v, v)
			VPADDD(v, sum, sum)
		})
		s.across(VPADDD, sum)
		VCVTDQ2PS(lowLanes(sum), lowLanes(sum))
		VDIVSS(lowLanes(sum), lowLanes(one()), lowLanes(sum))
		MOVL(U32(0), low)
		VMOVSS(lowLanes(sum), low.Offset(4))
		ADDQ(dstRow, dst)
	})
}

// share returns code for 255 * 2**v, for a v that is not positive, to one part in 10,000.
// It uses registers 1 and 2, and keeps five from first on.
func (s *isa) share(first int) func(v reg.Register) {
	var held []reg.Register
	for i, x := range []float32{255 * 0.0770692, 255 * 0.22764264, 255 * 0.69511732, 255, -30} {
		held = append(held, s.v(first+i))
		VBROADCASTSS(constantBits(math.Float32bits(x)), held[i])
	}
	return func(v reg.Register) {
		const down = 9 // Rounds down, and raises no exception.
		rest, sum := s.v(1), s.v(2)
		if s.wide {
			VREDUCEPS(Imm(down), v, rest)
		} else {
			VMAXPS(held[4], v, rest)
			VROUNDPS(Imm(down), rest, v)
			VSUBPS(v, rest, rest)
		}
		VMOVAPS(held[0], sum)
		for _, term := range held[1:4] {
			VFMADD213PS(term, rest, sum)
		}
		if s.wide {
			VMAXPS(held[4], v, v)
			VSCALEFPS(v, sum, v)
			return
		}
		VCVTPS2DQ(v, v)
		VPSLLD(Imm(23), v, v)
		VPADDD(sum, v, v)
	}
}

// stripBytes is four weights for each of a strip's 16 columns, and also one row of its floats.
const stripBytes = 64

func packStrip(s *isa) {
	v, top, sum, word, factor, steps, magnitude := s.v(0), s.v(1), s.v(2), s.v(3), s.v(4), s.splat("steps", 5), s.v(6)
	least, xRow := s.constant(leastRange), arg("xRow")
	VBROADCASTSS(constantBits(0x7fffffff), magnitude)
	for offset := 0; offset < stripBytes; offset += s.bytes {
		x := arg("x")
		VMOVAPS(least(), top)
		loop(arg("rows"), 1, func(reg.Register) {
			VANDPS(Mem{Base: x, Disp: offset}, magnitude, v)
			VMAXPS(v, top, top)
			LEAQ(at(x, xRow), x)
		})
		VDIVPS(top, steps, factor)
		VDIVPS(steps, top, top)
		VMOVUPS(top, Mem{Base: arg("scale"), Disp: offset})
		s.zero(sum)
		x, dst := arg("x"), arg("dst")
		loop(arg("rows"), 4, func(reg.Register) {
			s.zero(word)
			for range 4 {
				VMULPS(Mem{Base: x, Disp: offset}, factor, v)
				VCVTPS2DQ(v, v)
				VPADDD(v, sum, sum)
				VPSLLD(Imm(24), v, v)
				VPSRLD(Imm(8), word, word)
				VORPS(v, word, word)
				LEAQ(at(x, xRow), x)
			}
			VMOVUPS(word, Mem{Base: dst, Disp: offset})
			ADDQ(U32(stripBytes), dst)
		})
		VCVTDQ2PS(sum, sum)
		VMOVUPS(sum, Mem{Base: arg("sum"), Disp: offset})
	}
}

func byteTiles(s *isa) {
	if s.wide {
		choose("strips", []int{4, 2, 1}, func(strips int) {
			s.byteTiles(6, strips, func(weights, input, sum reg.Register) { VPDPBUSD(weights, input, sum) })
		})
		return
	}
	unlessLevel(levelAVXVNNI, "noVNNI")
	s.byteTiles(6, 1, vexDot)
	VZEROUPPER()
	RET()
	Label("noVNNI")
	ones, pairs := s.v(15), s.v(14)
	VPBROADCASTD(constantBits(0x00010001), ones)
	s.byteTiles(5, 1, func(weights, input, sum reg.Register) {
		VPMADDUBSW(weights, input, pairs)
		VPMADDWD(ones, pairs, pairs)
		VPADDD(pairs, sum, sum)
	})
}

// byteTiles multiplies all rows by some strips, in tiles of most rows and then in smaller ones.
// Meanwhile each of the first tiles asks the cache for one of the strips that the next call will need.
func (s *isa) byteTiles(most, strips int, dot dotBytes) {
	row, ahead := GP64(), GP64()
	XORQ(row, row)
	XORQ(ahead, ahead)
	for _, rows := range []int{most, 2, 1} {
		again, done, end := newLabel("tile"), newLabel("done"), GP64()
		Label(again)
		LEAQ(Mem{Base: row, Disp: rows}, end)
		CMPQ(end, arg("rows"))
		JGT(LabelRef(done))
		CMPQ(ahead, U32(strips))
		ADCQ(Imm(0), ahead)
		s.byteTile(row, ahead, rows, strips, dot)
		ADDQ(U32(rows), row)
		JMP(LabelRef(again))
		Label(done)
	}
}

// byteTile asks the cache for the strip that is ahead places after its last.
func (s *isa) byteTile(first, ahead reg.Register, rows, strips int, dot dotBytes) {
	perStrip := stripBytes / s.bytes
	vectors := strips * perStrip
	sum := func(row, vector int) reg.Register { return s.v(row*vectors + vector) }
	weight := func(vector int) reg.Register { return s.v(rows*vectors + vector) }
	input := s.v((rows + 1) * vectors)
	rowsOf := func(name string, size uint8) (func(int) Mem, func(Op)) {
		base, skipped := arg(name), arg(name+"Row")
		IMULQ(first, skipped)
		LEAQ(Mem{Base: base, Index: skipped, Scale: size}, base)
		return strided(base, arg(name+"Row"), int(size), rows)
	}

	eachCell(rows, vectors, func(r, j int) { s.zero(sum(r, j)) })
	a, nextInputs := rowsOf("a", 1)
	weights, stride, wanted := arg("weights"), arg("depth"), GP64()
	strip, nextWeights := strided(weights, stride, stripBytes/4, strips)
	LEAQ(Mem{Base: ahead, Disp: strips - 1}, wanted)
	IMULQ(stride, wanted)
	loop(arg("depth"), 4, func(reg.Register) {
		PREFETCHT1(Mem{Base: weights, Index: wanted, Scale: 1})
		for j := range vectors {
			VMOVUPS(strip(j/perStrip).Offset(j%perStrip*s.bytes), weight(j))
		}
		eachCell(rows, vectors, func(r, j int) {
			if j == 0 {
				VPBROADCASTD(a(r), input)
			}
			dot(weight(j), input, sum(r, j))
		})
		nextInputs(Imm(4))
		nextWeights(Imm(stripBytes))
	})

	ranges, sums, scale, bias := arg("ranges"), arg("sum"), arg("scale"), arg("bias")
	for j := range vectors {
		VMOVUPS(Mem{Base: sums, Disp: j * s.bytes}, weight(j))
	}
	for r := range rows {
		low := Mem{Base: ranges, Index: first, Scale: 8, Disp: 8 * r}
		VBROADCASTSS(low.Offset(4), input)
		for j := range vectors {
			VCVTDQ2PS(sum(r, j), sum(r, j))
			VMULPS(input, sum(r, j), sum(r, j))
		}
		VBROADCASTSS(low, input)
		for j := range vectors {
			VFMADD231PS(weight(j), input, sum(r, j))
		}
	}
	c, _ := rowsOf("c", 4)
	for j := range vectors {
		VMOVUPS(Mem{Base: scale, Disp: j * s.bytes}, weight(j))
		VMOVUPS(Mem{Base: bias, Disp: j * s.bytes}, input)
		for r := range rows {
			VFMADD213PS(input, weight(j), sum(r, j))
			VMOVUPS(sum(r, j), c(r).Offset(j*s.bytes))
		}
	}
}
