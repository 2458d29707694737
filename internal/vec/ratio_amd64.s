#include "textflag.h"

TEXT ·ratioKernel(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         low+16(FP), R8
	MOVQ         high+24(FP), R9
	MOVQ         n+32(FP), CX
	VBROADCASTSS least+40(FP), Y4
	VBROADCASTSS limit+44(FP), Y5
	SUBQ         $8, CX
	XORQ         AX, AX

eight:
	VPMOVZXWD (SI)(AX*2), Y0
	VPMOVZXWD (R8)(AX*2), Y1
	VPMOVZXWD (R9)(AX*2), Y2
	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VCVTDQ2PS Y2, Y2
	VCMPPS    $5, Y5, Y2, Y3 // high is not below limit
	VSUBPS    Y1, Y0, Y0
	VSUBPS    Y1, Y2, Y2
	VDIVPS    Y2, Y0, Y0
	VCMPPS    $9, Y4, Y2, Y1 // the span does not reach least
	VORPS     Y3, Y0, Y0     // all bits set is a NaN
	VORPS     Y1, Y0, Y0
	VMOVUPS   Y0, (DI)(AX*4)
	CMPQ      AX, CX
	JEQ       done
	ADDQ      $8, AX
	CMPQ      AX, CX
	CMOVQGT   CX, AX
	JMP       eight

done:
	VZEROUPPER
	RET
