package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Tree, in bytes.
const thresholdsAt, leavesAt, treeBytes = 8, 28, 156

// treesKernel takes a vector of cases through every tree. A tree's leaves fit in a few registers, and a permutation picks one for each case.
func treesKernel() {
	kernel("treesVec", "func(sums, features *float32, n, stride int, trees *byte, count int)", func(s *isa) {
		sums, features, stride, count := arg("sums"), arg("features"), arg("stride"), arg("count")
		sum, leaf := s.v(0), s.v(1)
		s.each(func(i reg.Register) {
			VMOVUPS(at(sums, i), sum)
			tree := arg("trees")
			// operands loads question d's threshold, and returns its feature.
			operands := func(d int, threshold reg.Register) Mem {
				cell := GP64()
				MOVBQZX(Mem{Base: tree, Disp: d}, cell)
				IMULQ(stride, cell)
				ADDQ(i, cell)
				VBROADCASTSS(Mem{Base: tree, Disp: thresholdsAt + 4*d}, threshold)
				return at(features, cell)
			}
			leaves := func(vector int) Mem { return Mem{Base: tree, Disp: leavesAt + vector*s.bytes} }
			loop(count, 1, func(reg.Register) {
				s.zero(leaf)
				if s.wide {
					s.wideLeaf(leaf, operands, leaves)
				} else {
					s.narrowLeaf(leaf, operands, leaves)
				}
				VADDPS(leaf, sum, sum)
				ADDQ(U32(treeBytes), tree)
			})
			VMOVUPS(sum, at(sums, i))
		})
	})
}

const below = 1 // A predicate of VCMPPS.

func (s *isa) wideLeaf(leaf reg.Register, operands func(int, reg.Register) Mem, leaves func(int) Mem) {
	for d := range 5 {
		VCMPPS(Imm(below), operands(d, s.v(2)), s.v(2), reg.K1)
		VPORD_BCST(constantBits(16>>d), leaf, reg.K1, leaf)
	}
	VMOVUPS(leaves(0), s.v(2))
	VPERMI2PS(leaves(1), s.v(2), leaf)
}

// narrowLeaf lets the last three answers choose within each eight leaves, and the first two among the eights.
func (s *isa) narrowLeaf(leaf reg.Register, operands func(int, reg.Register) Mem, leaves func(int) Mem) {
	for d := range 5 {
		answer := s.v(2 + d)
		VCMPPS(Imm(below), operands(d, answer), answer, answer)
		if d >= 2 { // A yes is -1.
			VPADDD(leaf, leaf, leaf)
			VPSUBD(answer, leaf, leaf)
		}
	}
	for eight := range 4 {
		VPERMPS(leaves(eight), leaf, s.v(8+eight))
	}
	VBLENDVPS(s.v(3), s.v(9), s.v(8), s.v(8))
	VBLENDVPS(s.v(3), s.v(11), s.v(10), s.v(10))
	VBLENDVPS(s.v(2), s.v(10), s.v(8), leaf)
}
