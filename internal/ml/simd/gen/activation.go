package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func activationKernels() {
	kernel("reluVec", "func(x *float32, n int)", func(s *isa) {
		s.zero(s.v(1))
		s.update(arg("x"), func(v, _ reg.Register) { VMAXPS(s.v(1), v, v) })
	})
	kernel("expVec", "func(x *float32, n int)", func(s *isa) {
		exp := s.exp()
		s.update(arg("x"), func(v, _ reg.Register) { exp(v) })
	})
	kernel("logisticVec", "func(x *float32, n int, slope, height, shift float32)", func(s *isa) {
		exp, one := s.exp(), s.constant(1)
		slope, height, shift := s.splat("slope", 4), s.splat("height", 5), s.splat("shift", 6)
		s.update(arg("x"), func(v, _ reg.Register) {
			VMULPS(slope, v, v)
			exp(v)
			VADDPS(one(), v, v)
			VDIVPS(v, height, v)
			VADDPS(shift, v, v)
		})
	})
	kernel("cellVec", "func(gates, before, state, out *float32, n int)", cell)
}

// exp returns code for e**v: a power of two times a Taylor series of the rest.
// It uses registers 1 and 2.
func (s *isa) exp() func(v reg.Register) {
	low, high := s.constant(-87), s.constant(87)
	log2e, ln2 := s.constant(math.Log2E), s.constant(math.Ln2)
	var series []func() reg.Register
	for _, factorial := range []float32{720, 120, 24, 6, 2, 1, 1} {
		series = append(series, s.constant(1/factorial))
	}
	return func(v reg.Register) {
		power, sum := s.v(1), s.v(2)
		VMAXPS(low(), v, v)
		VMINPS(high(), v, v)
		VMULPS(log2e(), v, power)
		VCVTPS2DQ(power, power)
		VCVTDQ2PS(power, sum)
		VFNMADD231PS(ln2(), sum, v)
		VMOVAPS(series[0](), sum)
		for _, term := range series[1:] {
			VFMADD213PS(term(), v, sum)
		}
		VPSLLD(Imm(23), power, power)
		VPADDD(power, sum, v)
	}
}

// pade returns code for the [7/6] Padé approximant of tanh. It uses registers 3 to 5.
func (s *isa) pade() func(v reg.Register) {
	low, high := s.constant(-4.97), s.constant(4.97)
	p2, p1, p0 := s.constant(378), s.constant(17325), s.constant(135135)
	q3, q2, q1 := s.constant(28), s.constant(3150), s.constant(62370)
	return func(v reg.Register) {
		square, p, q := s.v(3), s.v(4), s.v(5)
		VMAXPS(low(), v, v)
		VMINPS(high(), v, v)
		VMULPS(v, v, square)
		VADDPS(p2(), square, p)
		VFMADD213PS(p1(), square, p)
		VFMADD213PS(p0(), square, p)
		VMOVAPS(q3(), q)
		VFMADD213PS(q2(), square, q)
		VFMADD213PS(q1(), square, q)
		VFMADD213PS(p0(), square, q)
		VMULPS(p, v, v)
		VDIVPS(q, v, v)
	}
}

func cell(s *isa) {
	n, keeps, shows, values := arg("n"), arg("gates"), GP64(), GP64()
	LEAQ(at(keeps, n), shows)
	LEAQ(at(shows, n), values)
	before, state, out := arg("before"), arg("state"), arg("out")
	tanh, half := s.pade(), s.constant(0.5)
	keep, show, value, c := s.v(0), s.v(1), s.v(2), s.v(6)
	gate := func(mem Mem, v reg.Register) {
		VMULPS(mem, half(), v)
		tanh(v)
		h := half()
		VFMADD213PS(h, h, v)
		VMOVUPS(v, mem)
	}
	s.each(func(i reg.Register) {
		gate(at(keeps, i), keep)
		gate(at(shows, i), show)
		VMOVUPS(at(values, i), value)
		tanh(value)
		VMOVUPS(value, at(values, i))
		VMOVUPS(at(before, i), c)
		VSUBPS(value, c, c)
		VFMADD213PS(value, keep, c)
		VMOVUPS(c, at(state, i))
		VMULPS(show, c, c)
		VMOVUPS(c, at(out, i))
	})
}
