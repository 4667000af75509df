// Command gen writes the amd64 kernels of package simd. Each kernel is
// described once and emitted twice, for AVX-512 and for AVX2, behind one symbol.
// It is a module of its own so that users of factmill do not download avo.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	vectorKernels()
	activationKernels()
	rowKernels()
	byteKernels()
	tokenKernels()
	treesKernel()
	floatTile()
	roughKernels()
	int8Tile()
	Generate()
}

// isa is the instruction set for which a kernel's body is being written.
type isa struct {
	wide  bool // AVX-512
	bytes int  // of one vector
	held  int  // constants kept in Z16 and up
}

// Values of the variable level in package simd.
const levelAVXVNNI, levelAVX512 = 2, 3

func unlessLevel(level uint64, label string) {
	CMPB(NewDataAddr(Symbol{Name: "·level"}, 0), Imm(level))
	JNE(LabelRef(label))
}

// kernel emits a function that runs body for the instruction set in use.
func kernel(name, signature string, body func(*isa)) {
	TEXT(name, NOSPLIT, signature)
	unlessLevel(levelAVX512, "avx2")
	body(&isa{wide: true, bytes: 64})
	VZEROUPPER()
	RET()
	Label("avx2")
	body(&isa{bytes: 32})
	VZEROUPPER()
	RET()
}

// v returns vector register i. They are numbered by hand because avo would
// give AVX2 code registers that only AVX-512 has.
func (s *isa) v(i int) reg.Register {
	if s.wide {
		return reg.Vector.Lookup(reg.Index(i), reg.S512)
	}
	return reg.Vector.Lookup(reg.Index(i), reg.S256)
}

func (s *isa) zero(r reg.Register) { VXORPS(r, r, r) }

var constants = map[uint32]Mem{}

func constantBits(bits uint32) Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = ConstData(fmt.Sprintf("c%08x", bits), U32(bits))
	}
	return constants[bits]
}

// constant returns a function that gives a register filled with x. AVX2 has
// too few registers to hold constants, so there it lasts until the next one.
func (s *isa) constant(x float32) func() reg.Register {
	mem := constantBits(math.Float32bits(x))
	if !s.wide {
		return func() reg.Register { VBROADCASTSS(mem, s.v(15)); return s.v(15) }
	}
	r := s.v(16 + s.held)
	s.held++
	VBROADCASTSS(mem, r)
	return func() reg.Register { return r }
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// loop emits `for i := 0; i < n; i += step`, for an n above zero.
func loop(n Op, step int, body func(i reg.Register)) {
	i, top := GP64(), newLabel("loop")
	XORQ(i, i)
	Label(top)
	body(i)
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JLT(LabelRef(top))
}

// each loops over the n floats of the kernel's arguments, a vector at a time.
func (s *isa) each(body func(i reg.Register)) { loop(arg("n"), s.bytes/4, body) }

func arg(name string) reg.Register { return Load(Param(name), GP64()) }

// splat fills register i with a float argument.
func (s *isa) splat(name string, i int) reg.Register {
	b, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	VBROADCASTSS(b.Addr, s.v(i))
	return s.v(i)
}

// at addresses float i of an array.
func at(base, i reg.Register) Mem { return Mem{Base: base, Index: i, Scale: 4} }
