package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// choose emits one branch for each value that an argument can have.
func choose(name string, values []int, body func(value int)) {
	done := newLabel("done")
	for _, value := range values[:len(values)-1] {
		next := newLabel("next")
		CMPQ(arg(name), U32(value))
		JNE(LabelRef(next))
		body(value)
		JMP(LabelRef(done))
		Label(next)
	}
	body(values[len(values)-1])
	Label(done)
}

// strided addresses up to six rows that lie a stride apart, given in cells of this size.
func strided(base, stride reg.Register, size, rows int) (address func(row int) Mem, advance func(by Op)) {
	IMUL3Q(U32(size), stride, stride)
	bases := []reg.Register{base}
	if rows > 3 {
		fourth := GP64()
		LEAQ(Mem{Base: base, Index: stride, Scale: 2}, fourth)
		ADDQ(stride, fourth)
		bases = append(bases, fourth)
	}
	address = func(row int) Mem {
		if row%3 == 0 {
			return Mem{Base: bases[row/3]}
		}
		return Mem{Base: bases[row/3], Index: stride, Scale: uint8(row % 3)}
	}
	return address, func(by Op) {
		for _, b := range bases {
			ADDQ(by, b)
		}
	}
}

// eachCell visits the accumulators of a tile.
func eachCell(rows, vectors int, body func(row, vector int)) {
	for i := range rows * vectors {
		body(i/vectors, i%vectors)
	}
}

const tileSignature = "func(c, a, b *float32, rows, columns, depth, cRow, aRow, aColumn, bRow int)"

func floatTile() {
	kernel("floatTileVec", tileSignature, func(s *isa) {
		s.floatTiles(func(weights, input, sum reg.Register) { VFMADD231PS(weights, input, sum) })
	})
}

// floatTiles emits a tile of each shape. addProduct adds to sum the product of each cell of weights and input.
func (s *isa) floatTiles(addProduct func(weights, input, sum reg.Register)) {
	widths := []int{16}
	if s.wide {
		widths = []int{64, 48, 32, 16}
	}
	choose("columns", widths, func(columns int) {
		choose("rows", []int{6, 5, 4, 3, 2, 1}, func(rows int) { s.floatTile(rows, columns*4/s.bytes, addProduct) })
	})
}

func (s *isa) floatTile(rows, vectors int, addProduct func(weights, input, sum reg.Register)) {
	sum := func(row, vector int) reg.Register { return s.v(row*vectors + vector) }
	weights, input := 6*vectors, s.v(7*vectors)
	c, _ := strided(arg("c"), arg("cRow"), 4, rows)
	eachCell(rows, vectors, func(r, j int) { VMOVUPS(c(r).Offset(j*s.bytes), sum(r, j)) })
	a, advance := strided(arg("a"), arg("aRow"), 4, rows)
	b, bRow, aColumn := arg("b"), arg("bRow"), arg("aColumn")
	SHLQ(Imm(2), bRow)
	SHLQ(Imm(2), aColumn)
	loop(arg("depth"), 1, func(reg.Register) {
		for j := range vectors {
			VMOVUPS(Mem{Base: b, Disp: j * s.bytes}, s.v(weights+j))
		}
		eachCell(rows, vectors, func(r, j int) {
			if j == 0 {
				VBROADCASTSS(a(r), input)
			}
			addProduct(s.v(weights+j), input, sum(r, j))
		})
		advance(aColumn)
		ADDQ(bRow, b)
	})
	eachCell(rows, vectors, func(r, j int) { VMOVUPS(sum(r, j), c(r).Offset(j*s.bytes)) })
}

// panelBytes is four weights for each of a panel's 96 columns, and also one row of its float results.
const panelBytes = 96 * 4

func int8Tile() {
	const signature = "func(c, add *float32, a *uint8, panel *int8, start *int32, scale *float32, rows, depth, cRow, addRow, aRow int)"
	kernel("int8TileVec", signature, func(s *isa) {
		tiles := func(vectors int, dot dotBytes) {
			choose("rows", []int{4, 3, 2, 1}, func(rows int) {
				loop(U32(panelBytes), vectors*s.bytes, func(offset reg.Register) { s.int8Tile(rows, vectors, offset, dot) })
			})
		}
		if s.wide {
			tiles(6, func(weights, input, sum reg.Register) { VPDPBUSD(weights, input, sum) })
			return
		}
		unlessLevel(levelAVXVNNI, "noVNNI")
		tiles(3, vexDot)
		VZEROUPPER()
		RET()
		Label("noVNNI")
		VPBROADCASTD(constantBits(0x00010001), s.v(15))
		tiles(3, nil)
	})
}

// dotBytes emits code that adds to each word of sum the products of its four bytes of weights and input.
type dotBytes func(weights, input, sum reg.Register)

// vexDot is VPDPBUSD in its VEX form, for processors with AVX-VNNI and no
// AVX-512. Go's assembler knows only the EVEX form.
func vexDot(weights, input, sum reg.Register) {
	index := func(r reg.Register) uint8 { return uint8(r.ID().Index()) }
	rm, vvvv, r := index(weights), index(input), index(sum)
	prefix := uint32(^r&8<<4|0x40|^rm&8<<2|0x02)<<8 | uint32(^vvvv&15<<3|0x05)<<16
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0xc4 | prefix | 0x50<<24)}})
	Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []Op{U8(0xc0 | r&7<<3 | rm&7)}})
}

// int8Tile computes the columns of a panel that begin at a byte offset.
// With no dot it uses AVX2 alone.
func (s *isa) int8Tile(rows, vectors int, offset reg.Register, dot dotBytes) {
	shifted := func(name string) reg.Register { r := arg(name); ADDQ(offset, r); return r }
	sum := func(row, vector int) reg.Register { return s.v(row*vectors + vector) }
	input, spare := s.v(4*vectors), 4*vectors+1
	start := shifted("start")
	eachCell(rows, vectors, func(r, j int) { VMOVUPS(Mem{Base: start, Disp: j * s.bytes}, sum(r, j)) })
	a, advance := strided(arg("a"), arg("aRow"), 1, rows)
	panel := shifted("panel")
	loop(arg("depth"), 4, func(reg.Register) {
		eachCell(rows, vectors, func(r, j int) {
			weights := Mem{Base: panel, Disp: j * s.bytes}
			if j == 0 {
				VPBROADCASTD(a(r), input)
			}
			if dot == nil {
				// Inputs stay below 128, so the 16-bit sums cannot saturate.
				VPMADDUBSW(weights, input, s.v(spare))
				VPMADDWD(s.v(15), s.v(spare), s.v(spare))
				VPADDD(s.v(spare), sum(r, j), sum(r, j))
				return
			}
			if r == 0 {
				VMOVUPS(weights, s.v(spare+j))
			}
			dot(s.v(spare+j), input, sum(r, j))
		})
		advance(Imm(4))
		ADDQ(U32(panelBytes), panel)
	})
	scale := shifted("scale")
	c, _ := strided(shifted("c"), arg("cRow"), 4, rows)
	add, _ := strided(shifted("add"), arg("addRow"), 4, rows)
	for j := range vectors {
		VMOVUPS(Mem{Base: scale, Disp: j * s.bytes}, input)
		for r := range rows {
			VCVTDQ2PS(sum(r, j), sum(r, j))
			VFMADD213PS(add(r).Offset(j*s.bytes), input, sum(r, j))
			VMOVUPS(sum(r, j), c(r).Offset(j*s.bytes))
		}
	}
}
