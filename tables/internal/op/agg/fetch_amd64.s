#include "textflag.h"

// func fetchCells(cells unsafe.Pointer, size uintptr, groups []int32)
TEXT ·fetchCells(SB), NOSPLIT, $0-40
	MOVQ cells+0(FP), DI
	MOVQ size+8(FP), R9
	MOVQ groups_base+16(FP), DX
	MOVQ groups_len+24(FP), CX
	XORQ AX, AX
	JMP  check

loop:
	MOVL       (DX)(AX*4), R8
	IMULQ      R9, R8
	PREFETCHT1 (DI)(R8*1)
	INCQ       AX

check:
	CMPQ AX, CX
	JLT  loop
	RET

// func dealAhead(values []int64, cursors, buckets []int32, ordinals []int64) (done int)
TEXT ·dealAhead(SB), NOSPLIT, $0-104
	MOVQ values_base+0(FP), DI
	MOVQ values_len+8(FP), R10
	MOVQ cursors_base+24(FP), BX
	MOVQ cursors_len+32(FP), R11
	MOVQ buckets_base+48(FP), DX
	MOVQ buckets_len+56(FP), CX
	MOVQ ordinals_base+72(FP), SI
	XORQ AX, AX
	JMP  check

loop:
	MOVL       (DX)(AX*4), R8
	CMPQ       R8, R11
	JCC        end
	MOVL       (BX)(R8*4), R9
	CMPQ       R9, R10
	JCC        end
	MOVQ       (SI)(AX*8), R12
	MOVQ       R12, (DI)(R9*8)
	PREFETCHT0 64(DI)(R9*8)
	INCL       R9
	MOVL       R9, (BX)(R8*4)
	INCQ       AX

check:
	CMPQ AX, CX
	JLT  loop

end:
	MOVQ AX, done+96(FP)
	RET
