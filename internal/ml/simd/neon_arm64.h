// NEON instructions that Go's assembler lacks, on vectors of four floats unless
// said otherwise. Operands are register numbers in Go's order: d = n op m.

#define OP3(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define OP2(code, n, d) WORD $(code | (n)<<5 | (d))

#define FADD4(m, n, d) OP3(0x4e20d400, m, n, d)
#define FSUB4(m, n, d) OP3(0x4ea0d400, m, n, d)
#define FMUL4(m, n, d) OP3(0x6e20dc00, m, n, d)
#define FDIV4(m, n, d) OP3(0x6e20fc00, m, n, d)
#define FMAX4(m, n, d) OP3(0x4e20f400, m, n, d)
#define FMIN4(m, n, d) OP3(0x4ea0f400, m, n, d)
#define FCMGE4(m, n, d) OP3(0x6e20e400, m, n, d) // all ones where n >= m
#define FCMGT4(m, n, d) OP3(0x6ea0e400, m, n, d) // all ones where n > m
#define MUL4(m, n, d) OP3(0x4ea09c00, m, n, d) // of integers
#define FMLA4(m, n, d) OP3(0x4e20cc00, m, n, d) // d += n*m
#define FMLS4(m, n, d) OP3(0x4ea0cc00, m, n, d) // d -= n*m
#define FADDP4(m, n, d) OP3(0x6e20d400, m, n, d)
#define FMAXV4(n, d) OP2(0x6e30f800, n, d) // the largest of the four
#define FSQRT4(n, d) OP2(0x6ea1f800, n, d)
#define SCVTF4(n, d) OP2(0x4e21d800, n, d)
#define FCVTNS4(n, d) OP2(0x4e21a800, n, d)
#define FCVTZS4(n, d) OP2(0x4ea1b800, n, d)
#define COPY(n, d) OP3(0x4ea01c00, n, n, d)

#define SXTL_B(n, d) OP2(0x0f08a400, n, d) // the low 8 bytes to halves
#define SXTL_H(n, d) OP2(0x0f10a400, n, d) // the low 4 halves to words
#define SXTL2_H(n, d) OP2(0x4f10a400, n, d) // the high 4 halves to words

// Each word of d gains the products of its four bytes of n and m.
#define SDOT(m, n, d) OP3(0x4e809400, m, n, d)

// SDOT for ARMv8.0, through V30 and V31: SMULL, SMULL2, ADDP and SADALP.
// One operand stays within 0 to 127, so the 16-bit sums cannot overflow.
#define SLOW_SDOT(m, n, d) \
	OP3(0x0e20c000, m, n, 30); \
	OP3(0x4e20c000, m, n, 31); \
	OP3(0x4e60bc00, 31, 30, 30); \
	OP2(0x4e606800, 30, d)

// SPLAT fills vector v with a float constant or argument, through F31.
#define SPLAT(x, v) FMOVS x, F31; VDUP V31.S[0], v.S4

#define LOAD4(r, a, b, c, d) VLD1 (r), [a.S4, b.S4, c.S4, d.S4]
#define NEXT4(r, a, b, c, d) VLD1.P 64(r), [a.S4, b.S4, c.S4, d.S4]
#define STORE4(a, b, c, d, r) VST1 [a.S4, b.S4, c.S4, d.S4], (r)
#define PUT4(a, b, c, d, r) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(r)

// EACH applies op to four vectors from n and one vector m, into four from d.
#define EACH(op, m, n, d) op(m, n, d); op(m, n+1, d+1); op(m, n+2, d+2); op(m, n+3, d+3)

// PAIRS applies op to four vectors from each of m and n, into four from d.
#define PAIRS(op, m, n, d) op(m, n, d); op(m+1, n+1, d+1); op(m+2, n+2, d+2); op(m+3, n+3, d+3)

#define FABS4(n, d) OP2(0x4ea0f800, n, d)
#define FNEG4(n, d) OP2(0x6ea0f800, n, d)
#define FLOOR4(n, d) OP2(0x4e219800, n, d)
#define FMINV4(n, d) OP2(0x6eb0f800, n, d) // the least of the four
#define ADD4(m, n, d) OP3(0x4ea08400, m, n, d) // of integers
#define SHL4(bits, n, d) OP2((0x4f205400 | (bits)<<16), n, d)
#define SLI4(bits, n, d) OP2((0x6f205400 | (bits)<<16), n, d) // n shifted left, over the low bits of d
#define LANE4(lane, n, d) OP2((0x4e040400 | (lane)<<19), n, d) // fills d with one word of n

// SDOT with one word of m in every place.
#define SDOT_LANE(lane, m, n, d) OP3((0x4f80e000 | ((lane)&1)<<21 | ((lane)>>1)<<11), m, n, d)

// ALL applies op to four vectors from n, into four from d.
#define ALL(op, n, d) op(n, d); op(n+1, d+1); op(n+2, d+2); op(n+3, d+3)

// FOLD combines four vectors from n into the first, by op.
#define FOLD(op, n) op(n+1, n, n); op(n+3, n+2, n+2); op(n+2, n, n)

// FILL copies vector n to four from d.
#define FILL(n, d) COPY(n, d); COPY(n, d+1); COPY(n, d+2); COPY(n, d+3)

#define ZERO4(d) PAIRS(XOR4, d, d, d)
#define XOR4(m, n, d) OP3(0x6e201c00, m, n, d)

// TERMS is a step of Horner's rule: four vectors from d become term + x*sum, for four from x and from sum.
#define TERMS(term, x, sum, d) FILL(term, d); PAIRS(FMLA4, x, sum, d)
