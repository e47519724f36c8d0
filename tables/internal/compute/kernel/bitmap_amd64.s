#include "textflag.h"

// func packWords(bitmap *uint64, n int, values *bool) (count int)
TEXT ·packWords(SB), NOSPLIT, $0-32
	MOVQ  bitmap+0(FP), DI
	MOVQ  n+8(FP), CX
	MOVQ  values+16(FP), SI
	XORQ  DX, DX
	VPXOR Y0, Y0, Y0

next:
	VPSUBB    (SI), Y0, Y1
	VPSUBB    32(SI), Y0, Y2
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y2, BX
	SHLQ      $32, BX
	ORQ       BX, AX
	MOVQ      AX, (DI)
	POPCNTQ   AX, AX
	ADDQ      AX, DX
	ADDQ      $64, SI
	ADDQ      $8, DI
	DECQ      CX
	JNZ       next
	MOVQ      DX, count+24(FP)
	VZEROUPPER
	RET

// EXPAND writes eight positions for one byte of the bitmap, and keeps as many as it has bits set.
#define EXPAND(offset) \
	MOVBLZX   offset(SI)(AX*8), BX \
	VPMOVZXBD (R8)(BX*8), Y2       \
	VPADDD    Y0, Y2, Y2           \
	VMOVDQU   Y2, (DI)(DX*4)       \
	POPCNTL   BX, BX               \
	ADDQ      BX, DX               \
	VPADDD    Y1, Y0, Y0

// func expandWords(dst []int32, bitmap []uint64, first int32, places *[256][8]uint8) (done, n int)
// It stops when dst has less room than a whole word could need.
TEXT ·expandWords(SB), NOSPLIT, $0-80
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), R9
	MOVQ         bitmap_base+24(FP), SI
	MOVQ         bitmap_len+32(FP), CX
	MOVL         first+48(FP), BX
	MOVQ         places+56(FP), R8
	VMOVD        BX, X0
	VPBROADCASTD X0, Y0
	MOVL         $8, BX
	VMOVD        BX, X1
	VPBROADCASTD X1, Y1
	SUBQ         $64, R9
	XORQ         AX, AX
	XORQ         DX, DX

next:
	CMPQ AX, CX
	JGE  end
	CMPQ DX, R9
	JGT  end
	EXPAND(0)
	EXPAND(1)
	EXPAND(2)
	EXPAND(3)
	EXPAND(4)
	EXPAND(5)
	EXPAND(6)
	EXPAND(7)
	INCQ AX
	JMP  next

end:
	MOVQ AX, done+64(FP)
	MOVQ DX, n+72(FP)
	VZEROUPPER
	RET
