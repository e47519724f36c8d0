#include "go_asm.h"
#include "textflag.h"

// An element reads and writes fewer bytes than this, counting those past its own end.
#define MARGIN 128

// None of these bits is set in the tag of a literal of up to four bytes.
#define NOT_SHORT_LITERAL 0xf3

// SI is at the tag, which is in AX. DI is where the element goes.
// R8 and R9 are the limits of those two, R10 is the start of dst, and R11 the tables.
//
// Where the next tag is depends on this one, and that chain sets the pace. So the next
// is loaded for both a literal and a copy, before it is known which this is.
#define NEXT \
	MOVL    AX, R12; \
	SHRL    $2, R12; \
	ANDL    $3, AX; \
	MOVBLZX 2(SI)(R12*1), R13; \
	LEAQ    2(SI)(R12*1), R12; \
	LEAQ    1(SI)(AX*1), R14; \
	MOVBLZX 1(SI)(AX*1), AX; \
	CMOVLEQ R13, AX; \
	CMOVQEQ R12, R14

#define ADVANCE \
	MOVQ R14, SI; \
	ADDQ CX, DI

// func usualElements(dst, src []byte, out, in int, words bool) (newOut, newIn int)
TEXT ·usualElements(SB), NOSPLIT, $0-88
	MOVQ    dst_base+0(FP), R10
	MOVQ    dst_len+8(FP), R9
	LEAQ    -MARGIN(R10)(R9*1), R9
	MOVQ    out+48(FP), DI
	ADDQ    R10, DI
	MOVQ    src_base+24(FP), SI
	MOVQ    src_len+32(FP), R8
	LEAQ    -MARGIN(SI)(R8*1), R8
	ADDQ    in+56(FP), SI
	LEAQ    ·lookup(SB), R11
	MOVBLZX words+64(FP), R15
	DECL    R15 // no masked tag equals -1
	MOVBLZX (SI), AX
	PCALIGN $64

loop:
	CMPQ    SI, R8
	JGE     leave
	CMPQ    DI, R9
	JGE     leave
	MOVL    AX, BX
	ANDL    $NOT_SHORT_LITERAL, BX
	CMPL    BX, R15
	JEQ     pairs

single:
	MOVWLZX 1(SI), BX
	ANDL    tables_mask(R11)(AX*4), BX
	ADDL    tables_high(R11)(AX*4), BX
	MOVL    tables_length(R11)(AX*4), CX
	MOVQ    DI, DX
	SUBQ    BX, DX
	CMPQ    DX, R10
	JLT     leave
	CMPL    BX, tables_least(R11)(AX*4)
	JLT     overlap
	LEAQ    1(SI), BX
	NEXT
	CMOVQEQ BX, DX
	CMPL    CX, $32
	JGT     long
	VMOVDQU (DX), Y0
	VMOVDQU Y0, (DI)
	ADVANCE
	JMP     loop

long:
	VMOVDQU (DX), Y0
	VMOVDQU 32(DX), Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	ADVANCE
	JMP     loop

overlap:
	TESTL BX, BX // 0 also for the unusual
	JZ    leave
	NEXT
	MOVQ  DI, R12
	ADVANCE
	CMPL  BX, $16
	JGE   forward
	MOVBLZX tables_steps(R11)(BX*1), CX
	SHLL    $4, BX
	VMOVDQU (DX), X0
	VPSHUFB tables_shuffles(R11)(BX*1), X0, X0

repeat:
	VMOVDQU X0, (R12)
	VMOVDQU X0, (R12)(CX*1)
	LEAQ    (R12)(CX*2), R12
	VMOVDQU X0, (R12)
	VMOVDQU X0, (R12)(CX*1)
	LEAQ    (R12)(CX*2), R12
	CMPQ    R12, DI
	JLT     repeat
	JMP     loop

forward:
	VMOVDQU (DX), X0
	VMOVDQU X0, (R12)
	ADDQ    $16, DX
	ADDQ    $16, R12
	CMPQ    R12, DI
	JLT     forward
	JMP     loop

// A number is mostly a short literal, for its low bytes, and then a copy. One load
// has both, and one store writes both, which a later copy can read without waiting.
pairs:
	MOVQ    (SI), R12
	PCALIGN $32

pair:
	LEAL    16(R12)(R12*1), BX // the bits up to the second tag
	SHRXQ   BX, R12, BX
	MOVL    BX, R14
	ANDL    $3, R14
	MOVBLZX BX, CX
	SHRL    $8, BX
	ANDL    tables_mask(R11)(CX*4), BX
	ADDL    tables_high(R11)(CX*4), BX
	MOVL    tables_length(R11)(CX*4), CX
	MOVL    AX, R13
	SHRL    $2, R13
	ADDL    R13, CX // one less than the length of both
	CMPL    CX, $8
	JGE     single
	CMPL    BX, $8
	JLT     single
	MOVQ    DI, DX
	SUBQ    BX, DX
	CMPQ    DX, R10
	JLT     single
	MOVQ    (DX), DX
	SHRQ    $8, R12
	XORQ    DX, R12
	ANDQ    tables_lowBytes(R11)(R13*8), R12
	XORQ    DX, R12
	MOVQ    R12, (DI)
	LEAQ    1(DI)(CX*1), DI
	ADDQ    R13, SI
	MOVQ    3(SI)(R14*1), R12
	LEAQ    3(SI)(R14*1), SI
	MOVBLZX R12, AX
	CMPQ    SI, R8
	JGE     leave
	CMPQ    DI, R9
	JGE     leave
	TESTB   $NOT_SHORT_LITERAL, AX
	JEQ     pair
	JMP     single

leave:
	VZEROUPPER
	SUBQ R10, DI
	MOVQ DI, newOut+72(FP)
	SUBQ src_base+24(FP), SI
	MOVQ SI, newIn+80(FP)
	RET
