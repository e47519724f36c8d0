#include "go_asm.h"
#include "textflag.h"

// func gatherWords(dst, src unsafe.Pointer, n int, positions []int32) (done int)
// It stops at a position outside src's n words, and gatherAhead short of the end.
TEXT ·gatherWords(SB), NOSPLIT, $0-56
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), R8
	MOVQ positions_base+24(FP), BX
	MOVQ positions_len+32(FP), CX
	SUBQ $const_gatherAhead, CX
	XORQ AX, AX

next:
	MOVL       (4*const_gatherAhead)(BX)(AX*4), DX
	PREFETCHT1 (SI)(DX*8)
	MOVL       (BX)(AX*4), DX
	CMPQ       DX, R8
	JAE        end
	MOVQ       (SI)(DX*8), DX
	MOVQ       DX, (DI)(AX*8)
	INCQ       AX
	CMPQ       AX, CX
	JLT        next

end:
	MOVQ AX, done+48(FP)
	RET
