#include "textflag.h"

// PAIR sets to the two terms from at on, in s² (Y2). Pairs are joined in s⁴ (Y14), which halves the wait for each other.
#define PAIR(at, to) VBROADCASTSD at(AX), to; VBROADCASTSD (at+8)(AX), Y4; VFMADD213PD Y4, Y2, to
#define NEXT(at) PAIR(at, Y5); VFMADD213PD Y5, Y14, Y3

TEXT ·logKernel(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD floor+24(FP), Y6
	MOVQ         constants+32(FP), AX
	VXORPD       Y7, Y7, Y7
	VBROADCASTSD 0(AX), Y8
	VBROADCASTSD 8(AX), Y9
	VBROADCASTSD 16(AX), Y10
	VBROADCASTSD 24(AX), Y11
	VBROADCASTSD 32(AX), Y12
	VPSUBQ       Y8, Y9, Y13 // adding this carries into the exponent where m would reach √2

loop:
	VMAXPD       (SI), Y7, Y0
	VADDPD       Y6, Y0, Y0
	VPADDQ       Y13, Y0, Y0
	VPSRLQ       $52, Y0, Y1
	VPOR         Y10, Y1, Y1
	VSUBPD       Y11, Y1, Y1 // k
	VPSLLQ       $12, Y0, Y0
	VPSRLQ       $12, Y0, Y0
	VPADDQ       Y8, Y0, Y0  // m
	VADDPD       Y9, Y0, Y2
	VSUBPD       Y9, Y0, Y0
	VDIVPD       Y2, Y0, Y0  // s
	VMULPD       Y0, Y0, Y2
	VMULPD       Y2, Y2, Y14
	PAIR(40, Y3)
	NEXT(56)
	NEXT(72)
	NEXT(88)
	NEXT(104)
	VMULPD       Y0, Y3, Y3
	VFMADD231PD  Y12, Y1, Y3
	VMOVUPD      Y3, (DI)
	ADDQ         $32, SI
	ADDQ         $32, DI
	SUBQ         $4, CX
	JNE          loop
	VZEROUPPER
	RET
