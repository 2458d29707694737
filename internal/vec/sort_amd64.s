#include "textflag.h"

TEXT ·orderKernel(SB), NOSPLIT, $0-24
	MOVQ low+0(FP), SI
	MOVQ high+8(FP), DI
	MOVQ n+16(FP), CX

loop:
	VMOVUPD (SI), Y0
	VMOVUPD (DI), Y1
	VMINPD  Y0, Y1, Y2
	VMAXPD  Y1, Y0, Y3 // in the other order, so that both of 0 and -0 are kept
	VMOVUPD Y2, (SI)
	VMOVUPD Y3, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	SUBQ    $4, CX
	JNE     loop
	VZEROUPPER
	RET
