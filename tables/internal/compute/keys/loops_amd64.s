#include "go_asm.h"
#include "textflag.h"

// func resolveBlocks(entries []int32, nulls *bool, nullEntry int64, missed *int32, setBits *[256][8]uint8) (n int)
TEXT ·resolveBlocks(SB), NOSPLIT, $0-64
	MOVQ entries_base+0(FP), DI
	MOVQ entries_len+8(FP), CX
	MOVQ nulls+24(FP), SI
	MOVQ nullEntry+32(FP), AX
	MOVQ missed+40(FP), R8
	MOVQ setBits+48(FP), R9
	VMOVD AX, X13
	VPBROADCASTD X13, Y13      // nullEntry
	VPXOR Y15, Y15, Y15        // 0
	VPCMPEQD Y14, Y14, Y14     // -1
	VPSLLD $3, Y14, Y11        // -8
	VPXOR Y12, Y12, Y12        // the block's first row
	XORQ AX, AX                // the same
	XORQ DX, DX                // rows missed

block:
	VMOVDQU (DI)(AX*4), Y0
	TESTQ SI, SI
	JZ resolve
	PREFETCHT0 1024(SI)(AX*1)
	VPMOVZXBD (SI)(AX*1), Y1
	VPCMPGTD Y15, Y1, Y1
	VPBLENDVB Y1, Y13, Y0, Y0

resolve:
	VPCMPEQD Y15, Y0, Y1
	VPADDD Y14, Y0, Y0
	VPMAXSD Y14, Y0, Y0
	VMOVDQU Y0, (DI)(AX*4)

	// Write eight rows, the missed ones first, and keep only those.
	VMOVMSKPS Y1, BX
	VPMOVZXBD (R9)(BX*8), Y1
	VPADDD Y12, Y1, Y1
	VMOVDQU Y1, (R8)(DX*4)
	POPCNTL BX, BX
	ADDQ BX, DX
	VPSUBD Y11, Y12, Y12
	ADDQ $8, AX
	CMPQ AX, CX
	JB block

	MOVQ DX, n+56(FP)
	VZEROUPPER
	RET

// OFFSETS puts four rows' offsets in Y0, and in Y1 what must fit the mask.
#define OFFSETS \
	PREFETCHT1 4096(SI)(AX*8); \
	VMOVDQU (SI)(AX*8), Y0; \
	VPSUBQ Y10, Y0, Y0; \
	VPADDQ Y13, Y0, Y1; \
	VPOR Y0, Y1, Y1

// PLACE adds Y0 to the rows' words and Y1 to the total, and compares the next row with the end.
#define PLACE \
	VPOR Y1, Y14, Y14; \
	VPAND Y11, Y0, Y0; \
	VPSLLVQ Y12, Y0, Y0; \
	VPOR (DI)(AX*8), Y0, Y0; \
	VMOVDQU Y0, (DI)(AX*8); \
	ADDQ $4, AX; \
	CMPQ AX, CX

// func packBlocks(words []int64, ordinals *int64, nulls *bool, p *packing) (all uint64)
TEXT ·packBlocks(SB), NOSPLIT, $0-56
	MOVQ words_base+0(FP), DI
	MOVQ words_len+8(FP), CX
	MOVQ ordinals+24(FP), SI
	MOVQ nulls+32(FP), R8
	MOVQ p+40(FP), AX
	VPBROADCASTQ packing_base(AX), Y10
	VPBROADCASTQ packing_mask(AX), Y11
	VPBROADCASTQ packing_shift(AX), Y12
	VPBROADCASTQ packing_spare(AX), Y13
	VPXOR Y14, Y14, Y14
	VPXOR Y15, Y15, Y15
	XORQ AX, AX
	TESTQ R8, R8
	JNZ nullable

plain:
	OFFSETS
	PLACE
	JB plain
	JMP total

nullable:
	OFFSETS
	PREFETCHT0 512(R8)(AX*1)
	VPMOVZXBQ (R8)(AX*1), Y2
	VPSUBQ Y2, Y15, Y2
	VPANDN Y1, Y2, Y1
	VPOR Y2, Y0, Y0
	PLACE
	JB nullable

total:
	VEXTRACTI128 $1, Y14, X0
	VPOR X14, X0, X0
	VMOVQ X0, AX
	VPEXTRQ $1, X0, BX
	ORQ BX, AX
	MOVQ AX, all+48(FP)
	VZEROUPPER
	RET

// PROBE_START takes the bits of a bucket's number in R10. It puts 64 less that in R11,
// the number of buckets in R12, and 0 in R13 and in the row, AX.
#define PROBE_START \
	MOVQ $64, R11; \
	SUBQ R10, R11; \
	MOVQ $1, R12; \
	SHLXQ R10, R12, R12; \
	XORQ R13, R13; \
	XORQ AX, AX

// BUCKET puts the hash of a later row in DX, and twice the number of its bucket in BX.
#define BUCKET(row) \
	MOVQ (8*row)(SI)(AX*8), DX; \
	IMULQ R9, DX; \
	SHRXQ R11, DX, BX; \
	ADDQ BX, BX

// PROBE is buckets.probe for one row.
#define PROBE(row) \
	BUCKET(row); \
	SHLXQ R10, DX, DX; \
	MOVQ (R8)(BX*8), R14; \
	XORQ DX, R14; \
	XORQ 8(R8)(BX*8), DX; \
	CMPQ R14, R12; \
	CMOVQCC R13, R14; \
	CMPQ DX, R12; \
	CMOVQCC R13, DX; \
	ORL R14, DX; \
	MOVL DX, (4*row)(DI)(AX*4)

// func probeAhead(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)
TEXT ·probeAhead(SB), NOSPLIT, $0-56
	MOVQ entries_base+0(FP), DI
	MOVQ entries_len+8(FP), CX
	MOVQ ints+24(FP), SI
	MOVQ pairs+32(FP), R8
	MOVQ multiplier+40(FP), R9
	MOVQ bits+48(FP), R10
	PROBE_START

rows:
	PREFETCHT1 4096(SI)(AX*8)
	BUCKET(const_lookahead)
	PREFETCHT0 (R8)(BX*8)
	BUCKET((const_lookahead+1))
	PREFETCHT0 (R8)(BX*8)
	PROBE(0)
	PROBE(1)
	ADDQ $2, AX
	CMPQ AX, CX
	JB rows
	RET

// func probeCached(entries []int32, ints *int64, pairs *[2]uint64, multiplier, bits uint64)
TEXT ·probeCached(SB), NOSPLIT, $0-56
	MOVQ entries_base+0(FP), DI
	MOVQ entries_len+8(FP), CX
	MOVQ ints+24(FP), SI
	MOVQ pairs+32(FP), R8
	MOVQ multiplier+40(FP), R9
	MOVQ bits+48(FP), R10
	PROBE_START

rows:
	PREFETCHT1 4096(SI)(AX*8)
	PROBE(0)
	PROBE(1)
	ADDQ $2, AX
	CMPQ AX, CX
	JB rows
	RET

// GATHER writes the entry of a row whose position has size bytes, or ends the loop.
#define GATHER(load, size, row) \
	load (size*row)(SI)(AX*size), BX; \
	CMPQ BX, R9; \
	JAE end; \
	MOVL (R8)(BX*4), BX; \
	MOVL BX, (4*row)(DI)(AX*4)

#define FETCH_AHEAD(row) \
	MOVQ (8*(const_lookahead+row))(SI)(AX*8), BX; \
	PREFETCHT0 (R8)(BX*4)

// func gatherCodes(entries []int32, positions []uint32, index []int32) (done int)
TEXT ·gatherCodes(SB), NOSPLIT, $0-80
	MOVQ entries_base+0(FP), DI
	MOVQ positions_base+24(FP), SI
	MOVQ positions_len+32(FP), CX
	MOVQ index_base+48(FP), R8
	MOVQ index_len+56(FP), R9
	XORQ AX, AX
	JMP test

block:
	PREFETCHT1 4096(SI)(AX*4)
	GATHER(MOVL, 4, 0)
	GATHER(MOVL, 4, 1)
	GATHER(MOVL, 4, 2)
	GATHER(MOVL, 4, 3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB block

end:
	MOVQ AX, done+72(FP)
	RET

// func gatherWords(entries []int32, positions []int64, index []int32) (done int)
TEXT ·gatherWords(SB), NOSPLIT, $0-80
	MOVQ entries_base+0(FP), DI
	MOVQ positions_base+24(FP), SI
	MOVQ positions_len+32(FP), CX
	MOVQ index_base+48(FP), R8
	MOVQ index_len+56(FP), R9
	XORQ AX, AX
	JMP test

block:
	GATHER(MOVQ, 8, 0)
	GATHER(MOVQ, 8, 1)
	GATHER(MOVQ, 8, 2)
	GATHER(MOVQ, 8, 3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB block

end:
	MOVQ AX, done+72(FP)
	RET

// func gatherWordsAhead(entries []int32, positions []int64, index []int32) (done int)
TEXT ·gatherWordsAhead(SB), NOSPLIT, $0-80
	MOVQ entries_base+0(FP), DI
	MOVQ positions_base+24(FP), SI
	MOVQ positions_len+32(FP), CX
	MOVQ index_base+48(FP), R8
	MOVQ index_len+56(FP), R9
	XORQ AX, AX
	JMP test

block:
	FETCH_AHEAD(0)
	FETCH_AHEAD(1)
	FETCH_AHEAD(2)
	FETCH_AHEAD(3)
	GATHER(MOVQ, 8, 0)
	GATHER(MOVQ, 8, 1)
	GATHER(MOVQ, 8, 2)
	GATHER(MOVQ, 8, 3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB block

end:
	MOVQ AX, done+72(FP)
	RET

// GATHER_OFFSET reads the index's first entry for an int outside it, and writes 0.
#define GATHER_OFFSET(row) \
	MOVQ (8*row)(SI)(AX*8), BX; \
	SUBQ R10, BX; \
	CMPQ BX, R9; \
	CMOVQCC R11, BX; \
	MOVL (R8)(BX*4), BX; \
	CMOVLCC R11, BX; \
	MOVL BX, (4*row)(DI)(AX*4)

// func gatherOffsetBlocks(entries []int32, ints []int64, base int64, index []int32)
TEXT ·gatherOffsetBlocks(SB), NOSPLIT, $0-80
	MOVQ entries_base+0(FP), DI
	MOVQ ints_base+24(FP), SI
	MOVQ ints_len+32(FP), CX
	MOVQ base+48(FP), R10
	MOVQ index_base+56(FP), R8
	MOVQ index_len+64(FP), R9
	XORQ R11, R11
	XORQ AX, AX
	JMP test

block:
	PREFETCHT1 4096(SI)(AX*8)
	GATHER_OFFSET(0)
	GATHER_OFFSET(1)
	GATHER_OFFSET(2)
	GATHER_OFFSET(3)
	ADDQ $4, AX

test:
	CMPQ AX, CX
	JB block
	RET

// func widenBlocks(wide []int64, narrow []int32)
TEXT ·widenBlocks(SB), NOSPLIT, $0-48
	MOVQ wide_base+0(FP), DI
	MOVQ narrow_base+24(FP), SI
	MOVQ narrow_len+32(FP), CX
	XORQ AX, AX

block:
	VPMOVSXDQ (SI)(AX*4), Y0
	VPMOVSXDQ 16(SI)(AX*4), Y1
	VMOVDQU Y0, (DI)(AX*8)
	VMOVDQU Y1, 32(DI)(AX*8)
	ADDQ $8, AX
	CMPQ AX, CX
	JB block
	VZEROUPPER
	RET

// func floatOrdinalBlocks(ordinals []int64, floats []float64)
TEXT ·floatOrdinalBlocks(SB), NOSPLIT, $0-48
	MOVQ ordinals_base+0(FP), DI
	MOVQ floats_base+24(FP), SI
	MOVQ floats_len+32(FP), CX
	VPXOR Y15, Y15, Y15
	VPCMPEQD Y14, Y14, Y14
	VPSRLQ $1, Y14, Y14        // the greatest int
	XORQ AX, AX

block:
	PREFETCHT1 4096(SI)(AX*8)
	VMOVDQU (SI)(AX*8), Y0
	VCMPPD $3, Y0, Y0, Y1      // NaN
	VCMPPD $1, Y15, Y0, Y2     // below zero, which -0 is not
	VPAND Y14, Y0, Y0
	VPXOR Y2, Y0, Y0
	VPSRLQ $1, Y1, Y1
	VPOR Y1, Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	ADDQ $4, AX
	CMPQ AX, CX
	JB block
	VZEROUPPER
	RET
