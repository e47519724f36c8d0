#include "textflag.h"

// STARTS sets a bit of mask for each of 32 places at which the needle's first and last bytes match.
#define STARTS(offset, mask) \
	VPCMPEQB  offset(R8), Y1, Y3        \
	VPCMPEQB  offset(R8)(R12*1), Y2, Y4 \
	VPAND     Y3, Y4, Y3                \
	VPMOVMSKB Y3, mask

// func containsRun(dst []bool, codes []uint32, ends []int64, text *byte, safe int, needle *[32]byte, n int) (done int)
// It stops at a code that is out of range, or whose string ends after text[safe].
TEXT ·containsRun(SB), NOSPLIT, $0-112
	MOVQ         dst_base+0(FP), DI
	MOVQ         codes_base+24(FP), SI
	MOVQ         ends_base+48(FP), R10
	MOVQ         needle+88(FP), BX
	MOVQ         n+96(FP), R12
	MOVQ         $-1, R13
	BZHIQ        R12, R13, R13           // a bit for each byte of the needle
	DECQ         R12                     // the place of its last byte
	VMOVDQU      (BX), Y0
	VPBROADCASTB (BX), Y1
	VPBROADCASTB (BX)(R12*1), Y2
	XORQ         AX, AX

row:
	CMPQ AX, dst_len+8(FP)
	JGE  end
	MOVL (SI)(AX*4), BX
	INCQ BX
	CMPQ BX, ends_len+56(FP)
	JAE  end
	MOVQ -8(R10)(BX*8), R8
	MOVQ (R10)(BX*8), R9
	CMPQ R9, safe+80(FP)
	JGT  end

	// R8 is the next place to try, and R9 how many are left.
	SUBQ       R8, R9
	SUBQ       R12, R9
	ADDQ       text+72(FP), R8
	PREFETCHT0 2048(R8)
	PREFETCHT0 512(R10)(BX*8)
	MOVB       $0, (DI)(AX*1)
	XORL       R11, R11
	TESTQ      R9, R9
	CMOVQLT    R11, R9

places:
	STARTS(0, BX)
	STARTS(32, CX)
	SHLQ    $32, CX
	ORQ     CX, BX
	MOVQ    $64, CX
	CMPQ    R9, CX
	CMOVQLT R9, CX
	BZHIQ   CX, BX, BX
	JNZ     verify

exhausted:
	ADDQ $64, R8
	SUBQ $64, R9
	JGT  places
	INCQ AX
	JMP  row

verify:
	TZCNTQ    BX, CX
	VPCMPEQB  (R8)(CX*1), Y0, Y3
	VPMOVMSKB Y3, DX
	ANDNQ     R13, DX, DX
	JZ        found
	BLSRQ     BX, BX
	JNZ       verify
	JMP       exhausted

found:
	MOVB $1, (DI)(AX*1)
	INCQ AX
	JMP  row

end:
	MOVQ AX, done+104(FP)
	VZEROUPPER
	RET
