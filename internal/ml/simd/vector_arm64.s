#include "textflag.h"
#include "neon_arm64.h"

TEXT ·prefetchVec(SB), NOSPLIT, $0-32
	MOVD table+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD rows+16(FP), R2
	MOVD count+24(FP), R3
loop:
	MOVW.P 4(R2), R4
	MADD R1, R0, R4, R4
	PRFM (R4), PLDL1KEEP
	SUBS $1, R3
	BNE  loop
	RET

TEXT ·dotVec(SB), NOSPLIT, $0-28
	MOVD x+0(FP), R0
	MOVD y+8(FP), R1
	MOVD n+16(FP), R2
	VMOVI $0, V0.B16
	VMOVI $0, V1.B16
	VMOVI $0, V2.B16
	VMOVI $0, V3.B16
loop:
	NEXT4(R0, V4, V5, V6, V7)
	NEXT4(R1, V8, V9, V10, V11)
	PAIRS(FMLA4, 4, 8, 0)
	SUBS $16, R2
	BNE  loop
	FADD4(1, 0, 0)
	FADD4(3, 2, 2)
	FADD4(2, 0, 0)
	FADDP4(0, 0, 0)
	FADDP4(0, 0, 0)
	FMOVS F0, ret+24(FP)
	RET

// The last vector overlaps the one before it, so n need not be a multiple of anything.
TEXT ·argMaxVec(SB), NOSPLIT, $0-24
	MOVD x+0(FP), R0
	MOVD n+8(FP), R2
	SUB  $4, R2, R3
	ADD  R3<<2, R0, R3
	VLD1 (R3), [V0.S4]
	MOVD R0, R1
largest:
	VLD1.P 16(R1), [V1.S4]
	FMAX4(1, 0, 0)
	CMP  R3, R1
	BLO  largest
	FMAXV4(0, 0)
search:
	FMOVS.P 4(R0), F1
	FCMPS F0, F1
	BEQ  found
	SUBS $1, R2
	BNE  search
	MOVD $1, R2 // Only a NaN gets here; any index will do.
found:
	MOVD n+8(FP), R1
	SUB  R2, R1
	MOVD R1, ret+16(FP)
	RET

// AXPY adds V8 times the count floats at x to those at dst, and uses up all three.
#define AXPY(dst, x, count) \
axpy: \
	LOAD4(dst, V0, V1, V2, V3); \
	NEXT4(x, V4, V5, V6, V7); \
	EACH(FMLA4, 8, 4, 0); \
	PUT4(V0, V1, V2, V3, dst); \
	SUBS $16, count; \
	BNE  axpy

TEXT ·axpyVec(SB), NOSPLIT, $0-28
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD n+16(FP), R2
	SPLAT(a+24(FP), V8)
	AXPY(R0, R1, R2)
	RET

TEXT ·scaleVec(SB), NOSPLIT, $0-20
	MOVD dst+0(FP), R0
	MOVD n+8(FP), R2
	SPLAT(a+16(FP), V8)
loop:
	LOAD4(R0, V0, V1, V2, V3)
	EACH(FMUL4, 8, 0, 0)
	PUT4(V0, V1, V2, V3, R0)
	SUBS $16, R2
	BNE  loop
	RET

TEXT ·mulVec(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD n+16(FP), R2
loop:
	LOAD4(R0, V0, V1, V2, V3)
	NEXT4(R1, V4, V5, V6, V7)
	PAIRS(FMUL4, 4, 0, 0)
	PUT4(V0, V1, V2, V3, R0)
	SUBS $16, R2
	BNE  loop
	RET

TEXT ·adamVec(SB), NOSPLIT, $0-48
	MOVD w+0(FP), R0
	MOVD grad+8(FP), R1
	MOVD mean+16(FP), R2
	MOVD square+24(FP), R3
	MOVD n+32(FP), R4
	MOVD step+40(FP), R5
	VLD4R (R5), [V8.S4, V9.S4, V10.S4, V11.S4] // each beta, and one minus it
	ADD  $16, R5
	VLD3R (R5), [V12.S4, V13.S4, V14.S4] // epsilon, the rate, and the share of a weight that is kept
loop:
	VLD1 (R0), [V0.S4]
	VLD1 (R1), [V1.S4]
	VLD1 (R2), [V2.S4]
	VLD1 (R3), [V3.S4]
	STP.P (ZR, ZR), 16(R1)
	FMUL4(8, 2, 2)
	FMLA4(9, 1, 2)
	VST1.P [V2.S4], 16(R2)
	FMUL4(1, 1, 1)
	FMUL4(10, 3, 3)
	FMLA4(11, 1, 3)
	VST1.P [V3.S4], 16(R3)
	FSQRT4(3, 3)
	FADD4(12, 3, 3)
	FDIV4(3, 2, 2)
	FMUL4(14, 0, 0)
	FMLS4(13, 2, 0)
	VST1.P [V0.S4], 16(R0)
	SUBS $4, R4
	BNE  loop
	RET

TEXT ·quantizeVec(SB), NOSPLIT, $0-24
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD n+16(FP), R2
	SPLAT($(63.0), V8)
	SPLAT($(64.5), V9)
loop:
	NEXT4(R1, V0, V1, V2, V3)
	EACH(FMUL4, 8, 0, 0)
	EACH(FADD4, 9, 0, 0)
	FCVTZS4(0, 0)
	FCVTZS4(1, 1)
	FCVTZS4(2, 2)
	FCVTZS4(3, 3)
	VUZP1 V1.H8, V0.H8, V0.H8
	VUZP1 V3.H8, V2.H8, V2.H8
	VUZP1 V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS $16, R2
	BNE  loop
	RET

// NEXT_ROW sets R5 to the next row of the table at R1, whose cells have 1<<shift
// bytes, and R6 to its length R2. R3 walks the list of rows and R4 counts it
// down. It asks the cache for the start of the row that is eight places ahead.
#define NEXT_ROW(shift) \
	CMP  $8, R4; \
	BLE  near; \
	MOVW 32(R3), R5; \
	MUL  R2, R5; \
	ADD  R5<<shift, R1, R5; \
	PRFM (R5), PLDL1KEEP; \
near: \
	MOVW.P 4(R3), R5; \
	MUL  R2, R5; \
	ADD  R5<<shift, R1, R5; \
	MOVD R2, R6

TEXT ·sumRowsVec(SB), NOSPLIT, $0-40
	MOVD table+8(FP), R1
	MOVD n+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD count+32(FP), R4
	SPLAT($(1.0), V8)
row:
	NEXT_ROW(2)
	MOVD dst+0(FP), R0
	AXPY(R0, R5, R6)
	SUBS $1, R4
	BNE  row
	RET

TEXT ·addToRowsVec(SB), NOSPLIT, $0-48
	MOVD table+8(FP), R1
	MOVD n+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD count+32(FP), R4
	MOVD scales+40(FP), R7
row:
	NEXT_ROW(2)
	MOVD x+0(FP), R0
	VLD1R.P 4(R7), [V8.S4]
	AXPY(R5, R0, R6)
	SUBS $1, R4
	BNE  row
	RET

TEXT ·sumRowsInt8Vec(SB), NOSPLIT, $0-44
	MOVD table+8(FP), R1
	MOVD n+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD count+32(FP), R4
	SPLAT(scale+40(FP), V8)
row:
	NEXT_ROW(0)
	MOVD dst+0(FP), R0
loop:
	VLD1.P 16(R5), [V9.B8, V10.B8]
	SXTL_B(9, 9)
	SXTL_B(10, 10)
	SXTL_H(9, 4)
	SXTL2_H(9, 5)
	SXTL_H(10, 6)
	SXTL2_H(10, 7)
	SCVTF4(4, 4)
	SCVTF4(5, 5)
	SCVTF4(6, 6)
	SCVTF4(7, 7)
	LOAD4(R0, V0, V1, V2, V3)
	EACH(FMLA4, 8, 4, 0)
	PUT4(V0, V1, V2, V3, R0)
	SUBS $16, R6
	BNE  loop
	SUBS $1, R4
	BNE  row
	RET

// Compares from the last vector down, so that each one's bits push the later ones up.
TEXT ·reachingVec(SB), NOSPLIT, $0-32
	MOVD x+0(FP), R0
	MOVD n+8(FP), R2
	SPLAT(least+16(FP), V0)
	VMOVQ $0x0000000200000001, $0x0000000800000004, V2
	ADD  R2<<2, R0, R1
	MOVD ZR, R3
compare:
	SUB   $16, R1
	VLD1  (R1), [V1.S4]
	FCMGE4(0, 1, 1)
	VAND  V2.B16, V1.B16, V1.B16
	VADDV V1.S4, V1
	VMOV  V1.S[0], R4
	ORR   R3<<4, R4, R3
	CMP   R0, R1
	BHI   compare
	MOVD  R3, ret+24(FP)
	RET
