#include "textflag.h"
#include "neon_arm64.h"

TEXT ·reluVec(SB), NOSPLIT, $0-16
	MOVD x+0(FP), R0
	MOVD n+8(FP), R1
	VMOVI $0, V8.B16
loop:
	LOAD4(R0, V0, V1, V2, V3)
	EACH(FMAX4, 8, 0, 0)
	PUT4(V0, V1, V2, V3, R0)
	SUBS $16, R1
	BNE  loop
	RET

// HORNER sets d to term + x*sum.
#define HORNER(term, x, sum, d) COPY(term, d); FMLA4(x, sum, d)

#define EXP_CONSTANTS \
	SPLAT($(-87.0), V16); \
	SPLAT($(87.0), V17); \
	SPLAT($(1.4426950408889634), V18); \
	SPLAT($(0.6931471805599453), V19); \
	SPLAT($(0.0013888888888889), V20); \
	SPLAT($(0.0083333333333333), V21); \
	SPLAT($(0.0416666666666667), V22); \
	SPLAT($(0.1666666666666667), V23); \
	SPLAT($(0.5), V24); \
	SPLAT($(1.0), V25)

// EXP sets V0 to e**V0: a power of two times a Taylor series of the rest.
#define EXP \
	FMAX4(16, 0, 0); \
	FMIN4(17, 0, 0); \
	FMUL4(18, 0, 1); \
	FCVTNS4(1, 1); \
	SCVTF4(1, 2); \
	FMLS4(19, 2, 0); \
	HORNER(21, 0, 20, 2); \
	HORNER(22, 0, 2, 3); \
	HORNER(23, 0, 3, 2); \
	HORNER(24, 0, 2, 3); \
	HORNER(25, 0, 3, 2); \
	HORNER(25, 0, 2, 3); \
	VSHL $23, V1.S4, V1.S4; \
	VADD V1.S4, V3.S4, V0.S4

TEXT ·expVec(SB), NOSPLIT, $0-16
	MOVD x+0(FP), R0
	MOVD n+8(FP), R1
	EXP_CONSTANTS
loop:
	VLD1 (R0), [V0.S4]
	EXP
	VST1.P [V0.S4], 16(R0)
	SUBS $4, R1
	BNE  loop
	RET

TEXT ·logisticVec(SB), NOSPLIT, $0-28
	MOVD x+0(FP), R0
	MOVD n+8(FP), R1
	SPLAT(slope+16(FP), V8)
	SPLAT(height+20(FP), V9)
	SPLAT(shift+24(FP), V10)
	EXP_CONSTANTS
loop:
	VLD1 (R0), [V0.S4]
	FMUL4(8, 0, 0)
	EXP
	FADD4(25, 0, 0)
	FDIV4(0, 9, 0)
	FADD4(10, 0, 0)
	VST1.P [V0.S4], 16(R0)
	SUBS $4, R1
	BNE  loop
	RET

// PADE replaces v by the [7/6] Padé approximant of its tanh.
#define PADE(v) \
	FMAX4(16, v, v); \
	FMIN4(17, v, v); \
	FMUL4(v, v, 4); \
	FADD4(18, 4, 5); \
	HORNER(19, 4, 5, 6); \
	HORNER(20, 4, 6, 5); \
	FMUL4(5, v, v); \
	HORNER(22, 4, 21, 5); \
	HORNER(23, 4, 5, 6); \
	HORNER(20, 4, 6, 5); \
	FDIV4(5, v, v)

#define GATE(v) FMUL4(24, v, v); PADE(v); FMUL4(24, v, v); FADD4(24, v, v)

TEXT ·cellVec(SB), NOSPLIT, $0-40
	MOVD gates+0(FP), R0
	MOVD before+8(FP), R3
	MOVD state+16(FP), R4
	MOVD out+24(FP), R5
	MOVD n+32(FP), R6
	ADD  R6<<2, R0, R1
	ADD  R6<<2, R1, R2
	SPLAT($(-4.97), V16)
	SPLAT($(4.97), V17)
	SPLAT($(378.0), V18)
	SPLAT($(17325.0), V19)
	SPLAT($(135135.0), V20)
	SPLAT($(28.0), V21)
	SPLAT($(3150.0), V22)
	SPLAT($(62370.0), V23)
	SPLAT($(0.5), V24)
loop:
	VLD1 (R0), [V0.S4] // keep
	VLD1 (R1), [V1.S4] // show
	VLD1 (R2), [V2.S4] // value
	VLD1.P 16(R3), [V3.S4]
	GATE(0)
	GATE(1)
	PADE(2)
	VST1.P [V0.S4], 16(R0)
	VST1.P [V1.S4], 16(R1)
	VST1.P [V2.S4], 16(R2)
	FSUB4(2, 3, 3)
	FMLA4(0, 3, 2)
	VST1.P [V2.S4], 16(R4)
	FMUL4(1, 2, 2)
	VST1.P [V2.S4], 16(R5)
	SUBS $4, R6
	BNE  loop
	RET
