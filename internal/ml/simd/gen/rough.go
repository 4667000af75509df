package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wideKernel emits a function that only AVX-512 runs.
func wideKernel(name, signature string, body func(*isa)) {
	TEXT(name, NOSPLIT, signature)
	body(&isa{wide: true, bytes: 64})
	VZEROUPPER()
	RET()
}

func roughKernels() {
	wideKernel("roughTileVec", tileSignature, func(s *isa) { s.floatTiles(dotHalves) })
	wideKernel("pairColumnsVec", "func(cells, x *float32, n int)", func(s *isa) {
		cells, x, half := arg("cells"), arg("x"), s.v(1)
		VPBROADCASTD(constantBits(0x8000), half)
		s.each(func(i reg.Register) {
			VPADDD(at(x, i), half, s.v(0))
			VPSRLD(Imm(16), s.v(0), s.v(0))
			VPMOVDW(s.v(0), Mem{Base: cells, Index: i, Scale: 2})
		})
	})
	wideKernel("pairRowsVec", "func(cells, first, second *float32, n int)", func(s *isa) {
		cells, first, second, half, top := arg("cells"), arg("first"), arg("second"), s.v(2), s.v(3)
		VPBROADCASTD(constantBits(0x8000), half)
		VPBROADCASTD(constantBits(0xffff0000), top)
		s.each(func(i reg.Register) {
			VPADDD(at(first, i), half, s.v(0))
			VPSRLD(Imm(16), s.v(0), s.v(0))
			VPADDD(at(second, i), half, s.v(1))
			VPANDD(top, s.v(1), s.v(1))
			VPORD(s.v(1), s.v(0), s.v(0))
			VMOVUPS(s.v(0), at(cells, i))
		})
	})
	TEXT("transposeVec", NOSPLIT, "func(dst, src *float32, n, dstRow, srcRow int)")
	transpose()
	VZEROUPPER()
	RET()
}

// dotHalves is VDPBF16PS, which Go's assembler lacks.
func dotHalves(weights, input, sum reg.Register) {
	index := func(r reg.Register) uint32 { return uint32(r.ID().Index()) }
	rm, v, r := index(weights), index(input), index(sum)
	p0, p1, p2 := ^r&8<<4|^rm&24<<2|^r&16|0x02, ^v&15<<3|0x06, 0x40|^v&16>>1
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x62 | p0<<8 | p1<<16 | p2<<24)}})
	Instruction(&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(0x52 | (0xc0|r&7<<3|rm&7)<<8)}})
}

// transpose turns n columns of eight rows, eight at a time, with AVX2.
func transpose() {
	s, dst, src, dstRow, srcRow := &isa{bytes: 32}, arg("dst"), arg("src"), arg("dstRow"), arg("srcRow")
	SHLQ(Imm(2), dstRow)
	SHLQ(Imm(2), srcRow)
	loop(arg("n"), 8, func(i reg.Register) {
		row := GP64()
		LEAQ(at(src, i), row)
		for r := range 8 {
			VMOVUPS(Mem{Base: row}, s.v(r))
			ADDQ(srcRow, row)
		}
		for r := 0; r < 8; r += 2 {
			VUNPCKLPS(s.v(r+1), s.v(r), s.v(8+r))
			VUNPCKHPS(s.v(r+1), s.v(r), s.v(9+r))
		}
		for r := range 8 {
			from := 8 + r&4 + r>>1&1
			VSHUFPS(Imm([]uint64{0x44, 0xee}[r&1]), s.v(from+2), s.v(from), s.v(r))
		}
		for r := range 8 {
			VPERM2F128(Imm([]uint64{0x20, 0x31}[r/4]), s.v(4+r%4), s.v(r%4), s.v(8))
			VMOVUPS(s.v(8), Mem{Base: dst})
			ADDQ(dstRow, dst)
		}
	})
}
