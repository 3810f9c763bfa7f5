// SPDX-License-Identifier: MIT
/* What is left of two earlier debuggers: gfx7's, and the first of AMD's out-of-tree driver. */
#pragma once

#include "kfd/process.h"

/* What the last wave control or address watch carried. */
struct legacy_content {
	size_t size;
	unsigned char bytes[MAX_ALLOWED_AW_BUFF_SIZE];
};

extern const struct kfd_ioctl debug_legacy_ioctls[];
