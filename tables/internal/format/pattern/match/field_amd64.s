#include "go_asm.h"
#include "textflag.h"

DATA  nibbles<>+0(SB)/8, $0x8040201008040201 // the bit for each high half of an ASCII byte
DATA  nibbles<>+8(SB)/8, $0x0f0f0f0f0f0f0f0f
GLOBL nibbles<>(SB), RODATA|NOPTR, $16

// func takeFields(fields []field, line []byte, at int, groups []int) (taken, end int)
TEXT ·takeFields(SB), NOSPLIT, $0-96
	MOVQ         fields_base+0(FP), DI
	MOVQ         line_base+24(FP), SI
	MOVQ         line_len+32(FP), R8
	MOVQ         at+48(FP), DX // where the field starts
	MOVQ         groups_base+56(FP), R9
	XORQ         R10, R10      // the fields taken
	VPBROADCASTQ nibbles<>+0(SB), Y0
	VPBROADCASTQ nibbles<>+8(SB), Y1

field:
	VBROADCASTI128 field_listed(DI), Y2
	MOVQ           field_most(DI), CX
	ADDQ           DX, CX
	CMPQ           CX, R8
	CMOVQGT        R8, CX // the furthest that the run may end
	MOVQ           DX, BX // where it ends

block:
	VMOVDQU   (SI)(BX*1), Y3
	VPSRLW    $4, Y3, Y4
	VPAND     Y1, Y4, Y4
	VPSHUFB   Y4, Y0, Y4
	VPSHUFB   Y3, Y2, Y3 // 0 for a byte past ASCII
	VPAND     Y4, Y3, Y3
	VPCMPEQB  Y4, Y3, Y3
	VPMOVMSKB Y3, AX // the listed bytes
	XORL      field_listsMembers(DI), AX // the bytes that are no members
	JNZ       found
	ADDQ      $32, BX
	CMPQ      BX, CX
	JLT       block

	// A branch, unlike a conditional move, does not delay the next field.
furthest:
	MOVQ CX, BX
	JMP  ended

found:
	TZCNTL AX, AX
	ADDQ   AX, BX
	CMPQ   BX, CX
	JGT    furthest

ended:
	MOVQ BX, AX
	SUBQ DX, AX
	CMPQ AX, field_least(DI)
	JLT  done

	MOVQ  (SI)(BX*1), AX
	XORQ  field_text(DI), AX
	TESTQ AX, field_textMask(DI)
	JNZ   done
	MOVQ  field_textLength(DI), CX
	ADDQ  BX, CX
	CMPQ  CX, R8
	JGT   done

	MOVQ  field_slot(DI), AX
	TESTQ AX, AX
	JZ    next
	MOVQ  DX, (R9)(AX*8)
	MOVQ  BX, 8(R9)(AX*8)

next:
	MOVQ CX, DX
	ADDQ $field__size, DI
	INCQ R10
	CMPQ R10, fields_len+8(FP)
	JLT  field

done:
	VZEROUPPER
	MOVQ R10, taken+80(FP)
	MOVQ DX, end+88(FP)
	RET
