#include "textflag.h"
#include "neon_arm64.h"

// ASK shifts the answer to question d of the tree at R6 into V1, for the four cases at R1. A yes is -1.
#define ASK(d) \
	MOVBU d(R6), R8; \
	MUL   R3, R8; \
	ADD   R1, R8; \
	VLD1  (R8), [V2.S4]; \
	SPLAT((8+4*d)(R6), V3); \
	FCMGT4(3, 2, 2); \
	VSHL  $1, V1.S4, V1.S4; \
	VSUB  V2.S4, V1.S4, V1.S4

// A tree's leaves lie in two tables of 64 bytes. An index past the end of a table gives zero.
TEXT ·treesVec(SB), NOSPLIT, $0-48
	MOVD sums+0(FP), R0
	MOVD features+8(FP), R1
	MOVD n+16(FP), R2
	MOVD stride+24(FP), R3
	LSL  $2, R3
	MOVD $0x04040404, R8
	VDUP R8, V4.S4
	MOVD $0x03020100, R8
	VDUP R8, V5.S4
	VMOVI $64, V6.B16
cases:
	VLD1 (R0), [V0.S4]
	MOVD trees+32(FP), R6
	MOVD count+40(FP), R7
tree:
	VEOR V1.B16, V1.B16, V1.B16
	ASK(0)
	ASK(1)
	ASK(2)
	ASK(3)
	ASK(4)
	MUL4(4, 1, 1)
	VADD V5.S4, V1.S4, V1.S4 // The four bytes of each case's leaf.
	ADD  $28, R6
	NEXT4(R6, V16, V17, V18, V19)
	NEXT4(R6, V20, V21, V22, V23)
	VTBL V1.B16, [V16.B16, V17.B16, V18.B16, V19.B16], V2.B16
	VSUB V6.B16, V1.B16, V1.B16
	VTBL V1.B16, [V20.B16, V21.B16, V22.B16, V23.B16], V3.B16
	VORR V3.B16, V2.B16, V2.B16
	FADD4(2, 0, 0)
	SUBS $1, R7
	BNE  tree
	VST1.P [V0.S4], 16(R0)
	ADD  $16, R1
	SUBS $4, R2
	BNE  cases
	RET
