#include "textflag.h"
#include "neon_arm64.h"

#define LEAST_RANGE $(1e-20)

// PUT_BYTES stores the words of V0 to V3 as bytes, and moves r on.
#define PUT_BYTES(r) \
	VUZP1 V1.H8, V0.H8, V0.H8; \
	VUZP1 V3.H8, V2.H8, V2.H8; \
	VUZP1 V2.B16, V0.B16, V0.B16; \
	VST1.P [V0.B16], 16(r)

TEXT ·roundVec(SB), NOSPLIT, $0-36
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD n+16(FP), R2
	MOVD r+24(FP), R3
	SPLAT(steps+32(FP), V16)
	SPLAT(LEAST_RANGE, V17)
	MOVD R1, R4
	MOVD R2, R5
	LOAD4(R1, V4, V5, V6, V7)   // lows
	LOAD4(R1, V8, V9, V10, V11) // highs
bounds:
	NEXT4(R4, V0, V1, V2, V3)
	PAIRS(FMIN4, 0, 4, 4)
	PAIRS(FMAX4, 0, 8, 8)
	SUBS $16, R5
	BNE  bounds
	FOLD(FMIN4, 4)
	FOLD(FMAX4, 8)
	FMINV4(4, 4)
	FMAXV4(8, 8)
	LANE4(0, 4, 4)
	LANE4(0, 8, 8)
	FSUB4(4, 8, 8)
	FMAX4(17, 8, 8)
	FDIV4(16, 8, 5)
	FSTPS (F4, F5), (R3)
	FDIV4(8, 16, 16)
round:
	NEXT4(R1, V0, V1, V2, V3)
	EACH(FSUB4, 4, 0, 0)
	EACH(FMUL4, 16, 0, 0)
	ALL(FCVTNS4, 0, 0)
	PUT_BYTES(R0)
	SUBS $16, R2
	BNE  round
	RET

// The sharpness is in powers of two. 255 * 2**x is a power of two times a cubic of the rest.
TEXT ·softmaxVec(SB), NOSPLIT, $0-60
	MOVD dst+0(FP), R0
	MOVD x+8(FP), R1
	MOVD ranges+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD n+32(FP), R4
	MOVD dstRow+40(FP), R5
	MOVD xRow+48(FP), R6
	SPLAT(sharpness+56(FP), V20)
	SPLAT($(19.652646), V21)
	SPLAT($(58.048873), V22)
	SPLAT($(177.254917), V23)
	SPLAT($(255.0), V24)
	SPLAT($(-30.0), V25)
	FMOVS $(1.0), F26
row:
	MOVD R1, R7
	MOVD R4, R8
	LOAD4(R1, V16, V17, V18, V19)
top:
	NEXT4(R7, V0, V1, V2, V3)
	PAIRS(FMAX4, 0, 16, 16)
	SUBS $16, R8
	BNE  top
	FOLD(FMAX4, 16)
	FMAXV4(16, 16)
	LANE4(0, 16, 27)
	ZERO4(16) // sums
	MOVD R1, R7
	MOVD R4, R8
	MOVD R0, R9
share:
	NEXT4(R7, V0, V1, V2, V3)
	EACH(FSUB4, 27, 0, 0)
	EACH(FMUL4, 20, 0, 0)
	EACH(FMAX4, 25, 0, 0)
	ALL(FLOOR4, 0, 4)
	PAIRS(FSUB4, 4, 0, 0)
	FILL(22, 8)
	EACH(FMLA4, 21, 0, 8)
	TERMS(23, 0, 8, 12)
	TERMS(24, 0, 12, 8)
	ALL(FCVTNS4, 4, 4)
	EACH(SHL4, 23, 4, 4)
	PAIRS(ADD4, 4, 8, 0)
	ALL(FCVTNS4, 0, 0)
	PAIRS(ADD4, 0, 16, 16)
	PUT_BYTES(R9)
	SUBS $16, R8
	BNE  share
	FOLD(ADD4, 16)
	VADDV V16.S4, V16
	SCVTF4(16, 16)
	FDIVS F16, F26, F16
	MOVW  ZR, (R2)
	FMOVS F16, 4(R2)
	ADD   $8, R2
	ADD   R5, R0
	ADD   R6<<2, R1
	SUBS  $1, R3
	BNE   row
	RET

// ROUND_ROW rounds the row at R1 into four vectors from d, and adds them to the sums.
#define ROUND_ROW(d) \
	LOAD4(R1, V0, V1, V2, V3); \
	ADD R3<<2, R1; \
	PAIRS(FMUL4, 8, 0, 0); \
	ALL(FCVTNS4, 0, d); \
	PAIRS(ADD4, d, 12, 12)

TEXT ·packStripVec(SB), NOSPLIT, $0-52
	MOVD dst+0(FP), R0
	MOVD x+24(FP), R1
	MOVD rows+32(FP), R2
	MOVD xRow+40(FP), R3
	SPLAT(steps+48(FP), V16)
	SPLAT(LEAST_RANGE, V17)
	FILL(17, 4)
	MOVD R1, R4
	MOVD R2, R5
top:
	LOAD4(R4, V0, V1, V2, V3)
	ADD  R3<<2, R4
	ALL(FABS4, 0, 0)
	PAIRS(FMAX4, 0, 4, 4)
	SUBS $1, R5
	BNE  top
	FILL(16, 8)
	PAIRS(FDIV4, 4, 8, 8) // factors
	EACH(FDIV4, 16, 4, 4)
	MOVD scale+8(FP), R4
	STORE4(V4, V5, V6, V7, R4)
	ZERO4(12) // sums
pack:
	ROUND_ROW(4)
	ROUND_ROW(0)
	EACH(SLI4, 8, 0, 4)
	ROUND_ROW(0)
	EACH(SLI4, 16, 0, 4)
	ROUND_ROW(0)
	EACH(SLI4, 24, 0, 4)
	PUT4(V4, V5, V6, V7, R0)
	SUBS $4, R2
	BNE  pack
	ALL(SCVTF4, 12, 12)
	MOVD sum+16(FP), R4
	STORE4(V12, V13, V14, V15, R4)
	RET

// A tile is four rows of one strip, summed in V0 to V15. SDOT takes signed bytes,
// so 128 comes off each input, and the row's Low makes up for it.
#define INPUTS \
	VLD1.P 16(R10), [V16.B16]; \
	VLD1.P 16(R11), [V17.B16]; \
	VLD1.P 16(R12), [V18.B16]; \
	VLD1.P 16(R13), [V19.B16]; \
	EACH(XOR4, 28, 16, 16)

#define DOT_ROW(lane, m, d) SDOT_LANE(lane, m, 20, d); SDOT_LANE(lane, m, 21, d+1); SDOT_LANE(lane, m, 22, d+2); SDOT_LANE(lane, m, 23, d+3)
#define SLOW_DOT_ROW(lane, m, d) LANE4(lane, m, 24); EACH(SLOW_SDOT, 24, 20, d)
#define STEP(row, lane) NEXT4(R7, V20, V21, V22, V23); row(lane, 16, 0); row(lane, 17, 4); row(lane, 18, 8); row(lane, 19, 12)
#define STEPS(row) INPUTS; STEP(row, 0); STEP(row, 1); STEP(row, 2); STEP(row, 3)

// FINISH_ROW stores a row and leaves if it was the last. The columns' sums are in V16 to V19, and their scales in V20 to V23.
#define FINISH_ROW(first) \
	VLD2R.P 8(R2), [V30.S4, V31.S4]; \
	FMLA4(29, 31, 30); \
	ALL(SCVTF4, first, first); \
	EACH(FMUL4, 31, first, first); \
	EACH(FMLA4, 30, 16, first); \
	LOAD4(R15, V24, V25, V26, V27); \
	PAIRS(FMLA4, 20, first, 24); \
	STORE4(V24, V25, V26, V27, R0); \
	ADD  R5<<2, R0; \
	SUBS $1, R3; \
	BEQ  done

// ROW_AFTER points r at the row after before, or at the same one if no more than index are left.
#define ROW_AFTER(before, index, r) ADD R6, before, r; CMP $index, R3; CSEL GT, r, before, r

// There is always one strip here.
TEXT ·byteTilesVec(SB), NOSPLIT, $0-96
	MOVD  c+0(FP), R0
	MOVD  a+8(FP), R1
	MOVD  ranges+16(FP), R2
	MOVD  bias+48(FP), R15
	MOVD  rows+56(FP), R3
	MOVD  cRow+80(FP), R5
	MOVD  aRow+88(FP), R6
	MOVBU ·level(SB), R8
	SUB   $1, R8 // zero at the level that has no SDOT
	VMOVI $128, V28.B16
	SPLAT($(128.0), V29)
tile:
	MOVD R1, R10
	ROW_AFTER(R10, 1, R11)
	ROW_AFTER(R11, 2, R12)
	ROW_AFTER(R12, 3, R13)
	ADD  R6<<2, R1
	MOVD weights+24(FP), R7
	MOVD depth+72(FP), R4
	ZERO4(0)
	ZERO4(4)
	ZERO4(8)
	ZERO4(12)
	CBZ  R8, slow
fast:
	STEPS(DOT_ROW)
	SUBS $16, R4
	BNE  fast
	B    finish
slow:
	STEPS(SLOW_DOT_ROW)
	SUBS $16, R4
	BNE  slow
finish:
	MOVD sum+40(FP), R9
	LOAD4(R9, V16, V17, V18, V19)
	MOVD scale+32(FP), R9
	LOAD4(R9, V20, V21, V22, V23)
	FINISH_ROW(0)
	FINISH_ROW(4)
	FINISH_ROW(8)
	FINISH_ROW(12)
	B    tile
done:
	RET
