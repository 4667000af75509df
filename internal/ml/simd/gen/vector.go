package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func vectorKernels() {
	kernel("dotVec", "func(x, y *float32, n int) float32", dot)
	kernel("argMaxVec", "func(x *float32, n int) int", argMax)
	kernel("reachingVec", "func(x *float32, n int, least float32) uint64", reaching)
	kernel("axpyVec", "func(dst, x *float32, n int, a float32)", func(s *isa) {
		dst, x, a := arg("dst"), arg("x"), s.splat("a", 1)
		s.update(dst, func(v, i reg.Register) { VFMADD231PS(at(x, i), a, v) })
	})
	kernel("scaleVec", "func(dst *float32, n int, a float32)", func(s *isa) {
		a := s.splat("a", 1)
		s.update(arg("dst"), func(v, _ reg.Register) { VMULPS(a, v, v) })
	})
	kernel("mulVec", "func(dst, x *float32, n int)", func(s *isa) {
		x := arg("x")
		s.update(arg("dst"), func(v, i reg.Register) { VMULPS(at(x, i), v, v) })
	})
	kernel("adamVec", "func(w, grad, mean, square *float32, n int, step *[7]float32)", adam)
	kernel("quantizeVec", "func(dst *uint8, x *float32, n int)", quantize)
}

// update replaces each vector of dst by what change makes of it, in register 0.
func (s *isa) update(dst reg.Register, change func(v, i reg.Register)) {
	s.each(func(i reg.Register) {
		VMOVUPS(at(dst, i), s.v(0))
		change(s.v(0), i)
		VMOVUPS(s.v(0), at(dst, i))
	})
}

func dot(s *isa) {
	x, y := arg("x"), arg("y")
	s.zero(s.v(0))
	s.zero(s.v(1))
	loop(arg("n"), 16, func(i reg.Register) {
		for j := range 64 / s.bytes {
			VMOVUPS(at(x, i).Offset(j*s.bytes), s.v(2))
			VFMADD231PS(at(y, i).Offset(j*s.bytes), s.v(2), s.v(j))
		}
	})
	if s.wide {
		VEXTRACTF64X4(Imm(1), reg.Z0, reg.Y1)
	}
	VADDPS(reg.Y1, reg.Y0, reg.Y0)
	VEXTRACTF128(Imm(1), reg.Y0, reg.X1)
	VADDPS(reg.X1, reg.X0, reg.X0)
	VHADDPS(reg.X0, reg.X0, reg.X0)
	VHADDPS(reg.X0, reg.X0, reg.X0)
	VZEROUPPER()
	Store(reg.X0, ReturnIndex(0))
}

// argMax finds the largest value and then its first place. The last vector
// overlaps the one before it, so n need not be a multiple of anything.
func argMax(s *isa) {
	x, last, lanes := arg("x"), arg("n"), s.bytes/4
	SUBQ(U32(lanes), last)
	VMOVUPS(at(x, last), s.v(0))
	loop(last, lanes, func(i reg.Register) { VMAXPS(at(x, i), s.v(0), s.v(0)) })
	if s.wide {
		VEXTRACTF64X4(Imm(1), reg.Z0, reg.Y1)
		VMAXPS(reg.Y1, reg.Y0, reg.Y0)
	}
	VEXTRACTF128(Imm(1), reg.Y0, reg.X1)
	VMAXPS(reg.X1, reg.X0, reg.X0)
	for _, swap := range []uint64{0x4e, 0xb1} {
		VPERMILPS(Imm(swap), reg.X0, reg.X1)
		VMAXPS(reg.X1, reg.X0, reg.X0)
	}
	VBROADCASTSS(reg.X0, s.v(0))
	// Searching from the end, with no branch on the data, leaves the first place.
	best, place, mask, again := GP64(), GP64(), GP64(), newLabel("search")
	XORQ(best, best)
	Label(again)
	if s.wide {
		VCMPPS(Imm(0), at(x, last), s.v(0), reg.K1)
		KMOVW(reg.K1, mask.As32())
	} else {
		VCMPPS(Imm(0), at(x, last), s.v(0), s.v(1))
		VMOVMSKPS(s.v(1), mask.As32())
	}
	TZCNTQ(mask, place)
	ADDQ(last, place)
	TESTQ(mask, mask)
	CMOVQNE(place, best)
	done := newLabel("done")
	TESTQ(last, last)
	JEQ(LabelRef(done))
	XORQ(place, place)
	SUBQ(U32(lanes), last)
	CMOVQLT(place, last)
	JMP(LabelRef(again))
	Label(done)
	Store(best, ReturnIndex(0))
}

// reaching compares from the last vector down, so that each one's bits push the later ones up.
func reaching(s *isa) {
	const atMost = 2
	x, i, least, lanes := arg("x"), arg("n"), s.splat("least", 0), s.bytes/4
	all, mask, again := GP64(), GP64(), newLabel("compare")
	XORQ(all, all)
	Label(again)
	SHLQ(Imm(uint64(lanes)), all)
	if s.wide {
		VCMPPS(Imm(atMost), at(x, i).Offset(-s.bytes), least, reg.K1)
		KMOVW(reg.K1, mask.As32())
	} else {
		VCMPPS(Imm(atMost), at(x, i).Offset(-s.bytes), least, s.v(1))
		VMOVMSKPS(s.v(1), mask.As32())
	}
	ORQ(mask, all)
	SUBQ(U32(lanes), i)
	JGT(LabelRef(again))
	Store(all, ReturnIndex(0))
}

func adam(s *isa) {
	w, grad, mean, square, step := arg("w"), arg("grad"), arg("mean"), arg("square"), arg("step")
	for i := range 7 {
		VBROADCASTSS(Mem{Base: step, Disp: 4 * i}, s.v(4+i))
	}
	beta1, rest1, beta2, rest2, epsilon, rate, keep := s.v(4), s.v(5), s.v(6), s.v(7), s.v(8), s.v(9), s.v(10)
	g, m, v, zero := s.v(1), s.v(2), s.v(3), s.v(11)
	s.zero(zero)
	s.update(w, func(weight, i reg.Register) {
		VMOVUPS(at(grad, i), g)
		VMOVUPS(zero, at(grad, i))
		VMULPS(at(mean, i), beta1, m)
		VFMADD231PS(g, rest1, m)
		VMOVUPS(m, at(mean, i))
		VMULPS(g, g, g)
		VMULPS(at(square, i), beta2, v)
		VFMADD231PS(g, rest2, v)
		VMOVUPS(v, at(square, i))
		VSQRTPS(v, v)
		VADDPS(epsilon, v, v)
		VDIVPS(v, m, m)
		VMULPS(keep, weight, weight)
		VFNMADD231PS(m, rate, weight)
	})
}

func quantize(s *isa) {
	dst, x, v := arg("dst"), arg("x"), s.v(0)
	steps, zero := s.constant(63), s.constant(64.5)
	s.each(func(i reg.Register) {
		out := Mem{Base: dst, Index: i, Scale: 1}
		VMULPS(at(x, i), steps(), v)
		VADDPS(zero(), v, v)
		VCVTTPS2DQ(v, v)
		s.storeBytes(out)
	})
}

// storeBytes stores the words of register 0, which lie from 0 to 255, as bytes. It uses register 1.
func (s *isa) storeBytes(out Mem) {
	if s.wide {
		VPMOVDB(s.v(0), out)
		return
	}
	VEXTRACTI128(Imm(1), reg.Y0, reg.X1)
	VPACKSSDW(reg.X1, reg.X0, reg.X0)
	VPACKUSWB(reg.X0, reg.X0, reg.X0)
	VMOVQ(reg.X0, out)
}

func rowKernels() {
	kernel("sumRowsVec", "func(dst, table *float32, n int, rows *int32, count int)", func(s *isa) {
		s.sumRows(4, func(cells Mem, sum reg.Register) { VADDPS(cells, sum, sum) }, func(dst Mem, sum reg.Register) { VADDPS(dst, sum, sum) })
	})
	kernel("sumRowsInt8Vec", "func(dst *float32, table *int8, n int, rows *int32, count int, scale float32)", func(s *isa) {
		wide, scale := s.v(8), s.splat("scale", 9)
		s.sumRows(1, func(cells Mem, sum reg.Register) {
			VPMOVSXBD(cells, wide)
			VPADDD(wide, sum, sum)
		}, func(dst Mem, sum reg.Register) {
			VCVTDQ2PS(sum, sum)
			VFMADD213PS(dst, scale, sum)
		})
	})
	TEXT("prefetchVec", NOSPLIT, "func(table *byte, stride int, rows *int32, count int)")
	table, stride, rows := arg("table"), arg("stride"), arg("rows")
	loop(arg("count"), 1, func(r reg.Register) { PREFETCHT0(rowAt(table, stride, at(rows, r))) })
	RET()
	kernel("addToRowsVec", "func(x, table *float32, n int, rows *int32, count int, scales *float32)", func(s *isa) {
		x, scales := arg("x"), arg("scales")
		eachRow(func(row, r reg.Register) {
			VBROADCASTSS(at(scales, r), s.v(1))
			s.update(row, func(v, i reg.Register) { VFMADD231PS(at(x, i), s.v(1), v) })
		})
	})
}

// rowAt addresses the row whose number lies at index.
func rowAt(table, stride reg.Register, index Mem) Mem {
	offset := GP64()
	MOVLQSX(index, offset)
	IMULQ(stride, offset)
	return Mem{Base: table, Index: offset, Scale: 1}
}

// sumRows sums the listed rows of a table whose cells have this size, 64 columns at a time and then 16.
// The sums stay in registers, so that a row takes few instructions and many rows are fetched at once.
// finish adds dst to a sum.
func (s *isa) sumRows(size int, add, finish func(Mem, reg.Register)) {
	dst, table, left, rows, count, stride := arg("dst"), arg("table"), arg("n"), arg("rows"), arg("count"), arg("n")
	IMUL3Q(U32(size), stride, stride)
	lanes := s.bytes / 4
	for _, columns := range []int{64, 16} {
		top, done := newLabel("columns"), newLabel("done")
		Label(top)
		CMPQ(left, U32(columns))
		JLT(LabelRef(done))
		for j := range columns / lanes {
			s.zero(s.v(j))
		}
		loop(count, 1, func(r reg.Register) {
			row := rowAt(table, stride, at(rows, r))
			for j := range columns / lanes {
				add(row.Offset(j*lanes*size), s.v(j))
			}
		})
		for j := range columns / lanes {
			out := Mem{Base: dst, Disp: j * s.bytes}
			finish(out, s.v(j))
			VMOVUPS(s.v(j), out)
		}
		ADDQ(U32(4*columns), dst)
		ADDQ(U32(size*columns), table)
		SUBQ(U32(columns), left)
		JMP(LabelRef(top))
		Label(done)
	}
}

// eachRow runs body on the address of each listed row of a table of floats,
// and asks the cache for the row that is eight places ahead.
func eachRow(body func(row, r reg.Register)) {
	table, rows, count, stride := arg("table"), arg("rows"), arg("count"), arg("n")
	SHLQ(Imm(2), stride)
	address := func(index Mem) reg.Register {
		row := GP64()
		LEAQ(rowAt(table, stride, index), row)
		return row
	}
	loop(count, 1, func(r reg.Register) {
		ahead := GP64()
		LEAQ(Mem{Base: r, Disp: 8}, ahead)
		CMPQ(ahead, count)
		CMOVQGE(r, ahead)
		next := address(at(rows, ahead))
		loop(stride, 64, func(i reg.Register) { PREFETCHT0(Mem{Base: next, Index: i, Scale: 1}) })
		body(address(at(rows, r)), r)
	})
}
