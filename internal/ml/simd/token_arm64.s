#include "textflag.h"
#include "neon_arm64.h"

// R5 and R6 walk down the parts, which are R4 bytes apart.
#define LOAD_PART(f, v) FMOVQ (R5), f; FMOVQ (R6), F16; FMUL4(16, v, v); ADD R4, R5; ADD R4, R6
#define STORE_PART(f) FMOVQ f, (R5); ADD R4, R5

// BUTTERFLY puts the sum and difference of vectors j and j+gap from n into their places from d.
#define BUTTERFLY(j, gap, n, d) FADD4(n+j+gap, n+j, d+j); FSUB4(n+j+gap, n+j, d+j+gap)

TEXT ·spreadVec(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD gain+16(FP), R2
	MOVD n+24(FP), R3
	MOVD part+32(FP), R4
	LSL  $2, R4
loop:
	MOVD R1, R5
	MOVD R2, R6
	LOAD_PART(F0, 0); LOAD_PART(F1, 1); LOAD_PART(F2, 2); LOAD_PART(F3, 3)
	LOAD_PART(F4, 4); LOAD_PART(F5, 5); LOAD_PART(F6, 6); LOAD_PART(F7, 7)
	BUTTERFLY(0, 1, 0, 8); BUTTERFLY(2, 1, 0, 8); BUTTERFLY(4, 1, 0, 8); BUTTERFLY(6, 1, 0, 8)
	BUTTERFLY(0, 2, 8, 0); BUTTERFLY(1, 2, 8, 0); BUTTERFLY(4, 2, 8, 0); BUTTERFLY(5, 2, 8, 0)
	BUTTERFLY(0, 4, 0, 8); BUTTERFLY(1, 4, 0, 8); BUTTERFLY(2, 4, 0, 8); BUTTERFLY(3, 4, 0, 8)
	MOVD R0, R5
	STORE_PART(F8); STORE_PART(F9); STORE_PART(F10); STORE_PART(F11)
	STORE_PART(F12); STORE_PART(F13); STORE_PART(F14); STORE_PART(F15)
	ADD  $16, R0
	ADD  $16, R1
	ADD  $16, R2
	SUBS $4, R3
	BNE  loop
	RET

// TOTAL fills vector n with the sum of all lanes of the four from it.
#define TOTAL(n) FOLD(FADD4, n); FADDP4(n, n, n); FADDP4(n, n, n)

// The share is one over n.
TEXT ·addNormVec(SB), NOSPLIT, $0-48
	MOVD x+0(FP), R0
	MOVD y+8(FP), R1
	MOVD gain+16(FP), R2
	MOVD bias+24(FP), R3
	MOVD n+32(FP), R4
	SPLAT(share+40(FP), V20)
	SPLAT(epsilon+44(FP), V21)
	SPLAT($(1.0), V22)
	ZERO4(12) // the mean
	ZERO4(16) // the variance
	MOVD R0, R5
	MOVD R4, R6
add:
	LOAD4(R5, V0, V1, V2, V3)
	NEXT4(R1, V4, V5, V6, V7)
	PAIRS(FADD4, 4, 0, 0)
	PAIRS(FADD4, 0, 12, 12)
	PUT4(V0, V1, V2, V3, R5)
	SUBS $16, R6
	BNE  add
	TOTAL(12)
	FMUL4(20, 12, 12)
	MOVD R0, R5
	MOVD R4, R6
square:
	NEXT4(R5, V0, V1, V2, V3)
	EACH(FSUB4, 12, 0, 0)
	PAIRS(FMLA4, 0, 0, 16)
	SUBS $16, R6
	BNE  square
	TOTAL(16)
	FMLA4(20, 16, 21)
	FSQRT4(21, 21)
	FDIV4(21, 22, 22)
scale:
	LOAD4(R0, V0, V1, V2, V3)
	NEXT4(R2, V4, V5, V6, V7)
	NEXT4(R3, V8, V9, V10, V11)
	EACH(FSUB4, 12, 0, 0)
	EACH(FMUL4, 22, 4, 4)
	PAIRS(FMLA4, 4, 0, 8)
	PUT4(V8, V9, V10, V11, R0)
	SUBS $16, R4
	BNE  scale
	RET

TEXT ·nearGELUVec(SB), NOSPLIT, $0-24
	MOVD x+0(FP), R0
	MOVD n+8(FP), R1
	MOVD curve+16(FP), R2
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD4R (R2), [V24.S4, V25.S4, V26.S4, V27.S4]
	FNEG4(20, 28)
	SPLAT($(0.5), V29)
loop:
	LOAD4(R0, V0, V1, V2, V3)
	EACH(FMAX4, 28, 0, 4)
	EACH(FMIN4, 20, 4, 4)
	PAIRS(FMUL4, 4, 4, 8)
	FILL(22, 12)
	EACH(FMLA4, 21, 8, 12)
	TERMS(23, 8, 12, 16)
	TERMS(24, 8, 16, 12)
	TERMS(25, 8, 12, 16)
	TERMS(26, 8, 16, 12)
	TERMS(27, 8, 12, 16)
	TERMS(29, 4, 16, 12)
	PAIRS(FMUL4, 12, 0, 0)
	PUT4(V0, V1, V2, V3, R0)
	SUBS $16, R1
	BNE  loop
	RET
