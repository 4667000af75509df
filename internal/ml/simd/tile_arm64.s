#include "textflag.h"
#include "neon_arm64.h"

// A tile is summed in registers, four vectors for each row, from V0 up.
// R3 holds the number of rows.

// FOUR_ROWS runs do on the vectors of each row up to the fourth, and jumps to done if there are fewer.
#define FOUR_ROWS(do, done) \
	do(0, V0, V1, V2, V3); \
	CMP $1, R3; \
	BEQ done; \
	do(4, V4, V5, V6, V7); \
	CMP $2, R3; \
	BEQ done; \
	do(8, V8, V9, V10, V11); \
	CMP $3, R3; \
	BEQ done; \
	do(12, V12, V13, V14, V15)

#define SIX_ROWS(do, done) \
	FOUR_ROWS(do, done); \
	CMP $4, R3; \
	BEQ done; \
	do(16, V16, V17, V18, V19); \
	CMP $5, R3; \
	BEQ done; \
	do(20, V20, V21, V22, V23)

// R9 walks down the rows of c, which are R5 bytes apart, or of a, which are R6 apart.
#define LOAD_ROW(first, a, b, c, d) LOAD4(R9, a, b, c, d); ADD R5, R9
#define STORE_ROW(first, a, b, c, d) STORE4(a, b, c, d, R9); ADD R5, R9
#define NEXT_INPUT VLD1R (R9), [V28.S4]; ADD R6, R9
#define FLOAT_ROW(first, a, b, c, d) NEXT_INPUT; EACH(FMLA4, 28, 24, first)

// The tile always has 16 columns here.
TEXT ·floatTileVec(SB), NOSPLIT, $0-80
	MOVD a+8(FP), R1
	MOVD b+16(FP), R2
	MOVD rows+24(FP), R3
	MOVD depth+40(FP), R4
	MOVD cRow+48(FP), R5
	MOVD aRow+56(FP), R6
	MOVD aColumn+64(FP), R7
	MOVD bRow+72(FP), R8
	LSL  $2, R5
	LSL  $2, R6
	MOVD c+0(FP), R9
	SIX_ROWS(LOAD_ROW, loop)
loop:
	LOAD4(R2, V24, V25, V26, V27)
	MOVD R1, R9
	SIX_ROWS(FLOAT_ROW, next)
next:
	ADD  R7<<2, R1
	ADD  R8<<2, R2
	SUBS $1, R4
	BNE  loop
	MOVD c+0(FP), R9
	SIX_ROWS(STORE_ROW, done)
done:
	RET

// Four weights for each of a panel's 96 columns, and also one row of its results.
#define PANEL_BYTES 384

#define START_ROW(first, a, b, c, d) LOAD4(R9, a, b, c, d)
#define DOT_ROW(first, a, b, c, d) NEXT_INPUT; EACH(SDOT, 28, 24, first)
#define SLOW_DOT_ROW(first, a, b, c, d) NEXT_INPUT; EACH(SLOW_SDOT, 28, 24, first)

// FINISH_ROW scales the sums by V24 to V27 and adds the row at R10.
#define FINISH_ROW(first, a, b, c, d) \
	SCVTF4(first, first); \
	SCVTF4(first+1, first+1); \
	SCVTF4(first+2, first+2); \
	SCVTF4(first+3, first+3); \
	LOAD4(R10, V16, V17, V18, V19); \
	ADD R7<<2, R10; \
	PAIRS(FMLA4, 24, first, 16); \
	STORE_ROW(16, V16, V17, V18, V19)

TEXT ·int8TileVec(SB), NOSPLIT, $0-88
	MOVD  rows+48(FP), R3
	MOVD  cRow+64(FP), R5
	MOVD  addRow+72(FP), R7
	MOVD  aRow+80(FP), R6
	MOVBU ·level(SB), R8
	SUB   $1, R8 // zero at the level that has no SDOT
	LSL   $2, R5
	MOVD  ZR, R0 // the byte offset of 16 columns within the panel
columns:
	MOVD a+16(FP), R1
	MOVD panel+24(FP), R2
	MOVD start+32(FP), R9
	MOVD depth+56(FP), R4
	ADD  R0, R2
	ADD  R0, R9
	FOUR_ROWS(START_ROW, loop)
loop:
	LOAD4(R2, V24, V25, V26, V27)
	MOVD R1, R9
	CBZ  R8, slow
	FOUR_ROWS(DOT_ROW, next)
next:
	ADD  $4, R1
	ADD  $PANEL_BYTES, R2
	SUBS $4, R4
	BNE  loop
	MOVD scale+40(FP), R9
	ADD  R0, R9
	LOAD4(R9, V24, V25, V26, V27)
	MOVD c+0(FP), R9
	MOVD add+8(FP), R10
	ADD  R0, R9
	ADD  R0, R10
	FOUR_ROWS(FINISH_ROW, finished)
finished:
	ADD  $64, R0
	CMP  $PANEL_BYTES, R0
	BNE  columns
	RET
slow:
	FOUR_ROWS(SLOW_DOT_ROW, next)
	B    next
