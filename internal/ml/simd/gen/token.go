package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func tokenKernels() {
	kernel("spreadVec", "func(dst, x, gain *float32, n, part int)", spread)
	kernel("addNormVec", "func(x, y, gain, bias *float32, n int, share, epsilon float32)", addNorm)
	kernel("nearGELUVec", "func(x *float32, n int, curve *[8]float32)", nearGELU)
}

func spread(s *isa) {
	const parts = 8
	dst, x, gain, part := arg("dst"), arg("x"), arg("gain"), arg("part")
	s.each(func(i reg.Register) {
		var v [parts]reg.Register
		place, spare := GP64(), s.v(parts)
		MOVQ(i, place)
		for j := range v {
			v[j] = s.v(j)
			VMOVUPS(at(x, place), v[j])
			VMULPS(at(gain, place), v[j], v[j])
			ADDQ(part, place)
		}
		for gap := 1; gap < parts; gap *= 2 {
			for j := range v {
				if j&gap == 0 {
					VSUBPS(v[j+gap], v[j], spare)
					VADDPS(v[j+gap], v[j], v[j])
					v[j+gap], spare = spare, v[j+gap]
				}
			}
		}
		MOVQ(i, place)
		for j := range v {
			VMOVUPS(v[j], at(dst, place))
			ADDQ(part, place)
		}
	})
}

// addNorm takes as share one over n.
func addNorm(s *isa) {
	x, y, gain, bias := arg("x"), arg("y"), arg("gain"), arg("bias")
	v, mean, scale, share, epsilon := s.v(0), s.v(2), s.v(3), s.splat("share", 4), s.splat("epsilon", 5)
	s.zero(mean)
	s.zero(scale)
	s.update(x, func(v, i reg.Register) {
		VADDPS(at(y, i), v, v)
		VADDPS(v, mean, mean)
	})
	s.across(VADDPS, mean)
	VMULPS(share, mean, mean)
	s.each(func(i reg.Register) {
		VSUBPS(at(x, i), mean, v)
		VMULPS(v, v, v)
		VADDPS(v, scale, scale)
	})
	s.across(VADDPS, scale)
	VFMADD213PS(epsilon, share, scale)
	VSQRTPS(scale, scale)
	VDIVPS(scale, s.constant(1)(), scale)
	s.update(x, func(v, i reg.Register) {
		VSUBPS(mean, v, v)
		VMULPS(at(gain, i), scale, s.v(1))
		VFMADD213PS(at(bias, i), s.v(1), v)
	})
}

func nearGELU(s *isa) {
	within, square, sum, low := s.v(1), s.v(2), s.v(3), s.v(4)
	var curve [8]reg.Register
	terms, half := arg("curve"), s.constant(0.5)()
	for i := range curve {
		curve[i] = s.v(5 + i)
		VBROADCASTSS(Mem{Base: terms, Disp: 4 * i}, curve[i])
	}
	s.zero(low)
	VSUBPS(curve[0], low, low)
	s.update(arg("x"), func(v, _ reg.Register) {
		VMAXPS(low, v, within)
		VMINPS(curve[0], within, within)
		VMULPS(within, within, square)
		VMOVAPS(curve[1], sum)
		for _, term := range curve[2:] {
			VFMADD213PS(term, square, sum)
		}
		VFMADD213PS(half, within, sum)
		VMULPS(sum, v, v)
	})
}
