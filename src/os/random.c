// SPDX-License-Identifier: MIT
#include "os/random.h"

#include <errno.h>
#include <unistd.h>

int random_fill(void *bytes, size_t size)
{
	return getentropy(bytes, size) ? -errno : 0;
}
