#include "textflag.h"

// START leaves the count of rows in whole blocks of eight in CX, and 0 in AX.
#define START(rows) \
	XORQ AX, AX; \
	CMPB ·hasAVX2(SB), $0; \
	JEQ  leave; \
	MOVQ rows, CX; \
	ANDQ $-8, CX; \
	JZ   leave

// HIGHEST fills Y1 with the last index of a dictionary, which must have one.
#define HIGHEST(count) \
	MOVQ         count, DX; \
	DECQ         DX; \
	JS           leave; \
	VMOVD        DX, X1; \
	VPBROADCASTD X1, Y1

// INDEXES loads a block into Y0, and stops if one is above those in Y1.
#define INDEXES \
	VMOVDQU (SI)(AX*4), Y0; \
	VPMAXUD Y0, Y1, Y2; \
	VPXOR   Y2, Y1, Y2; \
	VPTEST  Y2, Y2; \
	JNZ     stop

// PICK starts a loop with the indexes at SI, the entries at BX and the results at DI.
#define PICK \
	START(indexes_len+56(FP)); \
	HIGHEST(entries_len+32(FP)); \
	MOVQ dst_base+0(FP), DI; \
	MOVQ entries_base+24(FP), BX; \
	MOVQ indexes_base+48(FP), SI

// PICK_LISTED is PICK with the rows at SI, the indexes at R10 and the count of entries in R11.
#define PICK_LISTED \
	START(rows_len+80(FP)); \
	HIGHEST(indexes_len+56(FP)); \
	MOVQ dst_base+0(FP), DI; \
	MOVQ entries_base+24(FP), BX; \
	MOVQ entries_len+32(FP), R11; \
	MOVQ indexes_base+48(FP), R10; \
	MOVQ rows_base+72(FP), SI

// Listed rows mostly ascend.
#define FETCH_AHEAD \
	MOVL       (SI)(AX*4), R8; \
	PREFETCHT0 512(R10)(R8*4)

// Plain loads are as fast as a gather, and on some processors much faster.
#define CODE(at) \
	MOVL (4*at)(SI)(AX*4), R8; \
	MOVL (BX)(R8*4), R8; \
	MOVL R8, (4*at)(DI)(AX*4)

#define PAIR(at) \
	MOVL    (4*at)(SI)(AX*4), R8; \
	MOVL    (4*at+4)(SI)(AX*4), R9; \
	VMOVQ   (BX)(R8*8), X3; \
	VMOVHPS (BX)(R9*8), X3, X3; \
	VMOVDQU X3, (8*at)(DI)(AX*8)

// LISTED_ENTRY loads the entry for a row into R8.
#define LISTED_ENTRY(at) \
	MOVL (4*at)(SI)(AX*4), R8; \
	MOVL (R10)(R8*4), R8; \
	CMPQ R8, R11; \
	JCC  stop; \
	MOVQ (BX)(R8*8), R8

#define LISTED(at) \
	LISTED_ENTRY(at); \
	MOVQ R8, (8*at)(DI)(AX*8)

// WIDEN stores R8 as a decimal in the block at DI.
#define WIDEN(at) \
	MOVQ R8, (16*at)(DI); \
	SARQ $63, R8; \
	MOVQ R8, (16*at+8)(DI)

#define DECIMAL(at) \
	MOVL (4*at)(SI)(AX*4), R8; \
	MOVQ (BX)(R8*8), R8; \
	WIDEN(at)

#define LISTED_DECIMAL(at) \
	LISTED_ENTRY(at); \
	WIDEN(at)

// SPREAD is the body of a loop for blocks of so many cells, each of size bytes. AX cells are
// left, of which DX are present. The bits of a block's nulls are gathered in R8.
#define SPREAD(lanes, cells, size, loadNulls) \
	MOVQ entries_base+0(FP), DI; \
	MOVQ entries_len+8(FP), AX; \
	MOVQ present+24(FP), DX; \
	MOVQ nulls_base+32(FP), SI; \
	LEAQ lanes(SB), BX; \
	CMPB ·hasAVX2(SB), $0; \
	JEQ  leave; \
loop: \
	MOVQ      AX, CX; \
	SUBQ      $cells, CX; \
	JLT       stop; \
	loadNulls (SI)(CX*1), X0; \
	VPSLLQ    $7, X0, X0; \
	VPMOVMSKB X0, R8; \
	POPCNTL   R8, R9; \
	LEAQ      -cells(DX)(R9*1), R9; \
	CMPQ      R9, CX; \
	JHI       stop; \
	MOVQ      R9, DX; \
	MOVQ      CX, AX; \
	VPMOVSXBD (BX)(R8*8), Y1; \
	VPERMD    (DI)(DX*size), Y1, Y2; \
	VPSRAD    $31, Y1, Y1; \
	VPANDN    Y2, Y1, Y2; \
	VMOVDQU   Y2, (DI)(AX*size); \
	JMP       loop; \
stop: \
	VZEROUPPER; \
leave: \
	MOVQ AX, left+56(FP); \
	MOVQ DX, presentLeft+64(FP)

// func pickBlocks32(dst, entries, indexes []int32) (done int)
TEXT ·pickBlocks32(SB), NOSPLIT, $0-80
	PICK

loop:
	INDEXES
	PREFETCHT0 1024(DI)(AX*4)
	CODE(0)
	CODE(1)
	CODE(2)
	CODE(3)
	CODE(4)
	CODE(5)
	CODE(6)
	CODE(7)
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+72(FP)
	RET

// func pickBlocks64(dst, entries []int64, indexes []int32) (done int)
TEXT ·pickBlocks64(SB), NOSPLIT, $0-80
	PICK

loop:
	INDEXES
	PREFETCHT0 2048(DI)(AX*8)
	PAIR(0)
	PAIR(2)
	PAIR(4)
	PAIR(6)
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+72(FP)
	RET

// func pickListedBlocks(dst, entries []int64, indexes, rows []int32) (done int)
TEXT ·pickListedBlocks(SB), NOSPLIT, $0-104
	PICK_LISTED

loop:
	INDEXES
	FETCH_AHEAD
	LISTED(0)
	LISTED(1)
	LISTED(2)
	LISTED(3)
	LISTED(4)
	LISTED(5)
	LISTED(6)
	LISTED(7)
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+96(FP)
	RET

// func pickDecimalBlocks(dst []decimal.Value, entries []int64, indexes []int32) (done int)
TEXT ·pickDecimalBlocks(SB), NOSPLIT, $0-80
	PICK

loop:
	INDEXES
	PREFETCHT0 512(DI)
	PREFETCHT0 576(DI)
	DECIMAL(0)
	DECIMAL(1)
	DECIMAL(2)
	DECIMAL(3)
	DECIMAL(4)
	DECIMAL(5)
	DECIMAL(6)
	DECIMAL(7)
	ADDQ $128, DI
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+72(FP)
	RET

// func pickListedDecimalBlocks(dst []decimal.Value, entries []int64, indexes, rows []int32) (done int)
TEXT ·pickListedDecimalBlocks(SB), NOSPLIT, $0-104
	PICK_LISTED

loop:
	INDEXES
	FETCH_AHEAD
	PREFETCHT0 512(DI)
	PREFETCHT0 576(DI)
	LISTED_DECIMAL(0)
	LISTED_DECIMAL(1)
	LISTED_DECIMAL(2)
	LISTED_DECIMAL(3)
	LISTED_DECIMAL(4)
	LISTED_DECIMAL(5)
	LISTED_DECIMAL(6)
	LISTED_DECIMAL(7)
	ADDQ $128, DI
	ADDQ $8, AX
	CMPQ AX, CX
	JLT  loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+96(FP)
	RET

// func codeBlocks(dst []uint32, indexes []int32, count int) (done int)
TEXT ·codeBlocks(SB), NOSPLIT, $0-64
	START(indexes_len+32(FP))
	HIGHEST(count+48(FP))
	MOVQ     dst_base+0(FP), DI
	MOVQ     indexes_base+24(FP), SI
	VPCMPEQD Y3, Y3, Y3 // -1

loop:
	INDEXES
	VPSUBD  Y3, Y0, Y0
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop

stop:
	VZEROUPPER

leave:
	MOVQ AX, done+56(FP)
	RET

// func widenBlocks(dst []decimal.Value, words []int64) (done int)
TEXT ·widenBlocks(SB), NOSPLIT, $0-56
	START(words_len+32(FP))
	MOVQ  dst_base+0(FP), DI
	MOVQ  words_base+24(FP), SI
	VPXOR Y4, Y4, Y4

loop:
	VPERMQ      $0xd8, (SI)(AX*8), Y0 // words 0, 2, 1, 3, since unpacking works on each half
	VPCMPGTQ    Y0, Y4, Y1
	VPUNPCKLQDQ Y1, Y0, Y2
	VPUNPCKHQDQ Y1, Y0, Y3
	VMOVDQU     Y2, (DI)
	VMOVDQU     Y3, 32(DI)
	ADDQ        $64, DI
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         loop
	VZEROUPPER

leave:
	MOVQ AX, done+48(FP)
	RET

// func spreadBlocks32(entries []int32, present int, nulls []bool) (left, presentLeft int)
TEXT ·spreadBlocks32(SB), NOSPLIT, $0-72
	SPREAD(·spreadLanes32, 8, 4, VMOVQ)
	RET

// func spreadBlocks64(entries []int64, present int, nulls []bool) (left, presentLeft int)
TEXT ·spreadBlocks64(SB), NOSPLIT, $0-72
	SPREAD(·spreadLanes64, 4, 8, VMOVD)
	RET
