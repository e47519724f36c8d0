#include "go_asm.h"
#include "textflag.h"

// In every loop, AX is the row and CX the number of rows.

// SPREAD_BIT puts 1<<bit in each word of y. Y15 is all ones.
#define SPREAD_BIT(bit, y) \
	VPSRLQ $63, Y15, y; \
	VPSLLQ $bit, y, y

// VALID sets each word of Y14 to all ones unless its row is marked null at DX.
// It also asks for the marks of the next piece.
#define VALID \
	PREFETCHT0 const_pieceRows(DX)(AX*1); \
	VPMOVZXBQ  (DX)(AX*1), Y14; \
	VPADDQ     Y15, Y14, Y14

// ADDEND stores at DI the addends of the ints in Y0, which are 0 at nulls.
// It adds the bias in Y13 to each, and ors them into Y12.
#define ADDEND(row) \
	VPADDQ  Y13, Y0, Y1; \
	VPOR    Y1, Y12, Y12; \
	VPADDQ  Y0, Y0, Y0; \
	VPSUBQ  Y14, Y0, Y0; \
	VMOVDQU Y0, (8*row)(DI)(AX*8)

// NEXT_PIECE is how many bytes ahead the values are fetched. That runs on into the
// next chunk of a stored column, and does no harm past the end of any other.
#define NEXT_PIECE 4096

// func intAddendVectors(dst, values *int64, nulls *bool, n int) (fit bool)
TEXT ·intAddendVectors(SB), NOSPLIT, $0-33
	MOVQ     dst+0(FP), DI
	MOVQ     values+8(FP), SI
	MOVQ     nulls+16(FP), DX
	MOVQ     n+24(FP), CX
	XORQ     AX, AX
	VPCMPEQQ Y15, Y15, Y15
	SPREAD_BIT(const_addendBits, Y13)
	VPXOR    Y12, Y12, Y12
	VMOVDQU  Y15, Y14
	TESTQ    DX, DX
	JEQ      withoutNulls

loop:
	PREFETCHT1 NEXT_PIECE(SI)(AX*8)
	VALID
	VPAND      (SI)(AX*8), Y14, Y0
	ADDEND(0)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        loop
	JMP        end

withoutNulls:
	PREFETCHT1 NEXT_PIECE(SI)(AX*8)
	VMOVDQU    (SI)(AX*8), Y0
	ADDEND(0)
	VMOVDQU    32(SI)(AX*8), Y0
	ADDEND(4)
	ADDQ       $8, AX
	CMPQ       AX, CX
	JLT        withoutNulls

end:
	VPSRLQ $(const_addendBits+1), Y12, Y12
	VPTEST Y12, Y12
	SETEQ  fit+32(FP)
	VZEROUPPER
	RET

// func decimalAddendVectors(dst *int64, values *decimal.Value, nulls *bool, n int) (fit bool)
TEXT ·decimalAddendVectors(SB), NOSPLIT, $0-33
	MOVQ     dst+0(FP), DI
	MOVQ     values+8(FP), SI
	MOVQ     nulls+16(FP), DX
	MOVQ     n+24(FP), CX
	XORQ     AX, AX
	VPCMPEQQ Y15, Y15, Y15
	SPREAD_BIT(const_addendBits, Y13)
	VPXOR    Y12, Y12, Y12
	VPXOR    Y11, Y11, Y11 // the bits in which a high word is not its low word's sign
	VPXOR    Y10, Y10, Y10

loop:
	PREFETCHT1  NEXT_PIECE(SI)
	VALID
	VMOVDQU     (SI), X2
	VMOVDQU     16(SI), X3
	VINSERTI128 $1, 32(SI), Y2, Y2
	VINSERTI128 $1, 48(SI), Y3, Y3
	VPUNPCKLQDQ Y3, Y2, Y0
	VPUNPCKHQDQ Y3, Y2, Y4
	VPAND       Y14, Y0, Y0
	VPAND       Y14, Y4, Y4
	VPCMPGTQ    Y0, Y10, Y5
	VPXOR       Y5, Y4, Y4
	VPOR        Y4, Y11, Y11
	ADDEND(0)
	ADDQ        $64, SI
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         loop

	VPSRLQ $(const_addendBits+1), Y12, Y12
	VPOR   Y11, Y12, Y12
	VPTEST Y12, Y12
	SETEQ  fit+32(FP)
	VZEROUPPER
	RET

// START_CUT spreads the grid at BX over Y10 to Y12, and puts the mask of a magnitude in Y13.
#define START_CUT \
	XORQ         AX, AX; \
	VPCMPEQQ     Y15, Y15, Y15; \
	VBROADCASTSD grid_toHigh(BX), Y10; \
	VBROADCASTSD grid_toLow(BX), Y11; \
	VBROADCASTSD grid_top(BX), Y12; \
	VPSRLQ       $1, Y15, Y13

// CUT is grid.cut for the floats in Y0. It leaves withHigh in Y1 and withLow in Y3,
// and sets each word of Y4 to all ones if its float fits.
#define CUT \
	VADDPD Y10, Y0, Y1; \
	VSUBPD Y10, Y1, Y2; \
	VSUBPD Y2, Y0, Y2; \
	VADDPD Y11, Y2, Y3; \
	VSUBPD Y11, Y3, Y4; \
	VCMPPD $0, Y2, Y4, Y4; \
	VANDPD Y13, Y0, Y0; \
	VCMPPD $2, Y12, Y0, Y0; \
	VANDPD Y0, Y4, Y4

// func floatAddendVectors(on *grid, highs, lows *int64, values *float64, nulls *bool, n int) (done int)
TEXT ·floatAddendVectors(SB), NOSPLIT, $0-56
	MOVQ on+0(FP), BX
	MOVQ highs+8(FP), DI
	MOVQ lows+16(FP), R9
	MOVQ values+24(FP), SI
	MOVQ nulls+32(FP), DX
	MOVQ n+40(FP), CX
	START_CUT

loop:
	PREFETCHT1 NEXT_PIECE(SI)(AX*8)
	VALID
	VPAND      (SI)(AX*8), Y14, Y0
	CUT
	VMOVMSKPD  Y4, R8
	CMPL       R8, $15
	JNE        end
	VPSUBQ     Y10, Y1, Y1
	VPSUBQ     Y11, Y3, Y3
	VPADDQ     Y1, Y1, Y1
	VPADDQ     Y3, Y3, Y3
	VPSUBQ     Y14, Y1, Y1
	VMOVDQU    Y1, (DI)(AX*8)
	VMOVDQU    Y3, (R9)(AX*8)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        loop

end:
	MOVQ AX, done+48(FP)
	VZEROUPPER
	RET

// SUM_WORDS adds up the words of a register, given by both its names, into r.
#define SUM_WORDS(y, x, r) \
	VEXTRACTI128 $1, y, X2; \
	VPADDQ       X2, x, x; \
	VPSRLDQ      $8, x, X2; \
	VPADDQ       X2, x, x; \
	VMOVQ        x, r

// func floatTotalVectors(on *grid, values *float64, nulls *bool, n int) (withHighs, withLows uint64, fit bool)
TEXT ·floatTotalVectors(SB), NOSPLIT, $0-49
	MOVQ    on+0(FP), BX
	MOVQ    values+8(FP), SI
	MOVQ    nulls+16(FP), DX
	MOVQ    n+24(FP), CX
	START_CUT
	VPXOR   Y5, Y5, Y5
	VPXOR   Y6, Y6, Y6
	VMOVDQU Y15, Y7

loop:
	PREFETCHT1 NEXT_PIECE(SI)(AX*8)
	VALID
	VPAND      (SI)(AX*8), Y14, Y0
	CUT
	VPADDQ     Y1, Y5, Y5
	VPADDQ     Y3, Y6, Y6
	VPAND      Y4, Y7, Y7
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        loop

	SUM_WORDS(Y5, X5, AX)
	MOVQ      AX, withHighs+32(FP)
	SUM_WORDS(Y6, X6, AX)
	MOVQ      AX, withLows+40(FP)
	VMOVMSKPD Y7, AX
	CMPL      AX, $15
	SETEQ     fit+48(FP)
	VZEROUPPER
	RET

// func totalVectors(addends []int64) (sum int64)
TEXT ·totalVectors(SB), NOSPLIT, $0-32
	MOVQ     addends_base+0(FP), SI
	MOVQ     addends_len+8(FP), CX
	XORQ     AX, AX
	VPCMPEQQ Y15, Y15, Y15
	VPADDQ   Y15, Y15, Y15          // all but the last bit
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1

loop:
	VMOVDQU (SI)(AX*8), Y2
	VPOR    Y2, Y1, Y1
	VPAND   Y15, Y2, Y2
	VPADDQ  Y2, Y0, Y0
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     loop

	SUM_WORDS(Y0, X0, AX)
	XORQ   BX, BX
	VPTEST Y1, Y15 // the carry is set if no last bit is
	SETCC  BX
	ORQ    BX, AX
	MOVQ   AX, sum+24(FP)
	VZEROUPPER
	RET

// START loads the job at BX. R9 is the stride, and R10 the row from which nothing is fetched.
#define AHEAD 32
#define START \
	MOVQ scatterJob_sums(BX), DI; \
	MOVQ scatterJob_stride(BX), R9; \
	MOVQ scatterJob_groups(BX), DX; \
	MOVQ scatterJob_rows(BX), CX; \
	MOVQ scatterJob_fetchable(BX), R10; \
	SUBQ $(AHEAD+3), R10; \
	MOVQ scatterJob_addends(BX), SI; \
	XORQ AX, AX

// LOCATE puts in R8 the offset of the subtotals of a row, counted from AX.
#define LOCATE(row) \
	MOVL  (4*(row))(DX)(AX*4), R8; \
	IMULQ R9, R8

#define FETCH(row) \
	LOCATE(AHEAD+row); \
	PREFETCHT0 (DI)(R8*1)

// FETCH_FOUR goes on at the label, which must come next.
#define FETCH_FOUR(fetched) \
	CMPQ AX, R10; \
	JGE  fetched; \
	FETCH(0); \
	FETCH(1); \
	FETCH(2); \
	FETCH(3)

// ADD_WORD is plus for a row's one addend, counted from SI, in a table of one column.
// R11 is all but the last bit, R12 is 1<<fullBits, and R13 collects signs.
#define ADD_WORD(row) \
	MOVL  (4*row)(DX)(AX*4), R8; \
	ANDNQ (8*row)(SI), R11, BX; \
	ANDNQ (DI)(R8*8), BX, BX; \
	ADDQ  (8*row)(SI), BX; \
	MOVQ  BX, (DI)(R8*8); \
	ADDQ  R12, BX; \
	ORQ   BX, R13

// func scatterOne(job *scatterJob) (full bool)
TEXT ·scatterOne(SB), NOSPLIT, $0-9
	MOVQ job+0(FP), BX
	START
	MOVQ $-2, R11
	MOVQ $(1<<const_fullBits), R12
	XORQ R13, R13

loop:
	FETCH_FOUR(fetched)

fetched:
	ADD_WORD(0)
	ADD_WORD(1)
	ADD_WORD(2)
	ADD_WORD(3)
	ADDQ $32, SI
	ADDQ $4, AX
	CMPQ AX, CX
	JLT  loop

	TESTQ R13, R13
	SETMI full+8(FP)
	RET

// ADD_VECTOR is plus for a row's addends, in registers of either size.
#define ADD_VECTOR(row, addends, temp, one, bias, signs) \
	LOCATE(row); \
	VPAND   one, addends, temp; \
	VPANDN  (DI)(R8*1), temp, temp; \
	VPADDQ  addends, temp, temp; \
	VMOVDQU temp, (DI)(R8*1); \
	VPADDQ  bias, temp, temp; \
	VPOR    temp, signs, signs

#define ADD_TWO(row, addends) ADD_VECTOR(row, addends, X8, X14, X13, X12)
#define ADD_FOUR(row, addends) ADD_VECTOR(row, addends, Y8, Y14, Y13, Y12)

#define START_VECTORS \
	START; \
	MOVQ     (scatterJob_addends+8)(BX), R11; \
	VPCMPEQQ Y15, Y15, Y15; \
	SPREAD_BIT(0, Y14); \
	SPREAD_BIT(const_fullBits, Y13); \
	VPXOR    Y12, Y12, Y12

// func scatterTwo(job *scatterJob) (full bool)
TEXT ·scatterTwo(SB), NOSPLIT, $0-9
	MOVQ job+0(FP), BX
	START_VECTORS

loop:
	FETCH_FOUR(fetched)

fetched:
	VMOVDQU      (SI)(AX*8), Y2
	VPUNPCKLQDQ  (R11)(AX*8), Y2, Y0
	VPUNPCKHQDQ  (R11)(AX*8), Y2, Y1
	VEXTRACTI128 $1, Y0, X2
	VEXTRACTI128 $1, Y1, X3
	ADD_TWO(0, X0)
	ADD_TWO(1, X1)
	ADD_TWO(2, X2)
	ADD_TWO(3, X3)
	ADDQ         $4, AX
	CMPQ         AX, CX
	JLT          loop

	VMOVMSKPD X12, AX
	TESTL     AX, AX
	SETNE     full+8(FP)
	VZEROUPPER
	RET

// TWO_ROWS transposes the addends of a row and the next into Y0 and Y1.
#define TWO_ROWS(row) \
	VMOVDQU     (8*row)(SI)(AX*8), X2; \
	VMOVDQU     (8*row)(R11)(AX*8), X3; \
	VINSERTI128 $1, (8*row)(R12)(AX*8), Y2, Y2; \
	VINSERTI128 $1, (8*row)(R13)(AX*8), Y3, Y3; \
	VPUNPCKLQDQ Y3, Y2, Y0; \
	VPUNPCKHQDQ Y3, Y2, Y1

// func scatterFour(job *scatterJob) (full bool)
TEXT ·scatterFour(SB), NOSPLIT, $0-9
	MOVQ job+0(FP), BX
	START_VECTORS
	MOVQ (scatterJob_addends+16)(BX), R12
	MOVQ (scatterJob_addends+24)(BX), R13

loop:
	FETCH_FOUR(fetched)

fetched:
	TWO_ROWS(0)
	ADD_FOUR(0, Y0)
	ADD_FOUR(1, Y1)
	TWO_ROWS(2)
	ADD_FOUR(2, Y0)
	ADD_FOUR(3, Y1)
	ADDQ $4, AX
	CMPQ AX, CX
	JLT  loop

	VMOVMSKPD Y12, AX
	TESTL     AX, AX
	SETNE     full+8(FP)
	VZEROUPPER
	RET
