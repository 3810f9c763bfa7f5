// SPDX-License-Identifier: MIT
#include "families.h"

#define SECOND(word) ((uint64_t)(word) << 32)
#define SDWA	     (0xf9 | SECOND(0x06060000))
#define DPP	     (0xfa | SECOND(0xff010100))

const struct family gfx9_families[] = {
	{ 0x80000000, 23, 96 },	 /* SOP2 */
	{ 0xb0000000, 23, 29 },	 /* SOPK */
	{ 0xbe800000, 8, 256 },	 /* SOP1 */
	{ 0xbf000000, 16, 128 }, /* SOPC */
	{ 0xbf800000, 16, 128 }, /* SOPP */
	{ 0xc0000000, 18, 256 }, /* SMEM */
	{ 0x00000100, 25, 62 },	 /* VOP2 */
	{ SDWA, 25, 62 },
	{ DPP, 25, 62 },
	{ 0x7e000100, 9, 256 }, /* VOP1 */
	{ 0x7e0000f9 | SECOND(0x00060000), 9, 256 },
	{ 0x7e000000 | DPP, 9, 256 },
	{ 0x7c000000, 17, 256 }, /* VOPC */
	{ 0x7c000000 | SDWA, 17, 256 },
	{ 0xd0000000 | SECOND(0x100), 16, 896 }, /* VOP3 */
	{ 0xd0000000, 16, 896 },
	{ 0xd3804000 | SECOND(0x18000100), 16, 128 }, /* VOP3P */
	{ 0xd3800000 | SECOND(0x04020100), 16, 128 }, /* matrices */
	{ 0xd8000000, 17, 256 },		      /* DS */
	{ 0xd8010000, 17, 256 },
	{ 0xdc000000, 18, 128 }, /* FLAT */
	{ 0xdc004000 | SECOND(0x7f0000), 18, 128 },
	{ 0xdc008000 | SECOND(0x7f0000), 18, 128 },
	{ 0xe0000000, 18, 128 }, /* MUBUF */
	{ 0 },
};

const struct pattern gfx9_avoided[] = {
	/* SDWA's reserved selectors, on which LLVM 19 crashes */
	{ 0x800001ff | SECOND(0x00000700), 0xf9 | SECOND(0x00000700) },
	{ 0x800001ff | SECOND(0x00001800), 0xf9 | SECOND(0x00001800) },
	{ 0x800001ff | SECOND(0x00070000), 0xf9 | SECOND(0x00070000) },
	{ 0x800001ff | SECOND(0x07000000), 0xf9 | SECOND(0x07000000) },
	/* v_nop with SDWA, of which it reads only half */
	{ 0xfe01ffff, 0x7e0000f9 },
	/* Bits that LLVM prints although they mean nothing: op_sel for a 32-bit operand... */
	{ 0xffff4000, 0xd2a04000 },
	{ 0xffff2000, 0xd1f12000 },
	{ 0xffff4000, 0xd1f14000 },
	{ 0xffff2000, 0xd1f22000 },
	{ 0xffff4000, 0xd1f24000 },
	{ 0xfffe0800, 0xd2a20800 },
	{ 0xfffe1000, 0xd2a21000 },
	{ 0xfffe2000, 0xd2a22000 },
	{ 0xfffe0800, 0xd2a40800 },
	{ 0xfffe1000, 0xd2a41000 },
	{ 0xfffc0800 | SECOND(0x08000000), 0xd3a00800 },
	{ 0xfffc1000 | SECOND(0x10000000), 0xd3a01000 },
	{ 0xfffc6000, 0xd3a02000 },
	/* ...and a flat offset's sign */
	{ 0xfc00d000, 0xdc001000 },
	{ 0 },
};

#define DPP8 0xe9

const struct family gfx11_families[] = {
	{ 0x80000000, 23, 96 },	 /* SOP2 */
	{ 0xb0000000, 23, 29 },	 /* SOPK */
	{ 0xbe800000, 8, 256 },	 /* SOP1 */
	{ 0xbf000000, 16, 128 }, /* SOPC */
	{ 0xbf800000, 16, 128 }, /* SOPP */
	{ 0xf4000000, 18, 256 }, /* SMEM */
	{ 0x00000100, 25, 62 },	 /* VOP2 */
	{ DPP, 25, 62 },
	{ DPP8, 25, 62 },
	{ 0x7e000100, 9, 256 }, /* VOP1 */
	{ 0x7e000000 | DPP, 9, 256 },
	{ 0x7e000000 | DPP8, 9, 256 },
	{ 0x7c000000, 17, 256 }, /* VOPC */
	{ 0x7c000000 | DPP, 17, 256 },
	{ 0xd4000000 | SECOND(0x100), 16, 1024 }, /* VOP3 */
	{ 0xd400007e | SECOND(0xff), 16, 1024 },
	{ 0xd4000000 | SECOND(0x40200fa), 16, 1024 },
	{ 0xd4000000 | SECOND(0x20000 | DPP8), 16, 1024 },
	{ 0xcc004000 | SECOND(0x18000100), 16, 128 }, /* VOP3P */
	{ 0xcc004000 | SECOND(0x1c020100), 16, 128 },
	{ 0xcc004000 | SECOND(0x1c0200fa), 16, 128 },
	{ 0xc8000100 | SECOND(0x101), 17, 512 }, /* VOPD */
	{ 0xd8000000, 18, 256 },		 /* DS */
	{ 0xd8020000, 18, 256 },
	{ 0xdc000000 | SECOND(0x7c0000), 18, 128 }, /* FLAT */
	{ 0xdc010000 | SECOND(0x7c0000), 18, 128 },
	{ 0xdc020000 | SECOND(0x7c0000), 18, 128 },
	{ 0xdc024000, 18, 128 },
	{ 0xe0000000, 18, 256 }, /* MUBUF */
	{ 0 },
};

const struct pattern gfx11_avoided[] = {
	/* Bits that LLVM prints although they mean nothing: op_sel for a 32-bit operand... */
	{ 0xfffc0800 | SECOND(0x08000000), 0xcc200800 },
	{ 0xfffc1000 | SECOND(0x10000000), 0xcc201000 },
	{ 0xfffc6000, 0xcc202000 },
	{ 0xffff4000, 0xd7114000 },
	{ 0xffff2000, 0xd6592000 },
	{ 0xffff4000, 0xd6594000 },
	{ 0xffff2000, 0xd65a2000 },
	{ 0xffff4000, 0xd65a4000 },
	/* ...or for a matrix's factors, and a flat offset's sign */
	{ 0xfff00800, 0xcc400800 },
	{ 0xfff01000, 0xcc401000 },
	{ 0xfc031000, 0xdc001000 },
	/* The signs of v_mov_b16 with DPP, which it leaves out, and a literal after a buffer access
	 */
	{ 0xfe01ffff | SECOND(0x00100000), 0x7e0038fa | SECOND(0x00100000) },
	{ 0xfe01ffff | SECOND(0x00200000), 0x7e0038fa | SECOND(0x00200000) },
	{ 0xfc000000 | SECOND(0xff000000), 0xe0000000 | SECOND(0xff000000) },
	/* null for the address of a scalar load, or for a buffer's descriptor */
	{ 0xfc00003f, 0xf400003e },
	{ 0xfc000000 | SECOND(0x1f0000), 0xe0000000 | SECOND(0x1f0000) },
	{ 0 },
};
