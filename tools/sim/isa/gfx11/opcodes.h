// SPDX-License-Identifier: MIT
#pragma once

#include "isa/common/encoding.h"

/* These follow those of enum opcode_base. */
enum {
	VOP1 = VOP3 + 0x180,
	VOP3P = VOP3 + 0x400,
	VOPD = VOP3 + 0x480,
	SIGNED_DOTS = VOP3 + 0x4a0, /* two dot products, each with four choices of signed factors */
};
