// SPDX-License-Identifier: MIT
/* Opens the guest library twice, and says what came of it. For a real virtual machine. */
#include <stdio.h>
#include <unistd.h>

#include "hsakmt/hsakmt_virtio.h"

static int lowest_free_descriptor(void)
{
	int fd = dup(STDOUT_FILENO);

	close(fd);
	return fd;
}

int main(void)
{
	int before = lowest_free_descriptor();
	HSAKMT_STATUS first = vhsaKmtOpenKFD(), second = vhsaKmtOpenKFD();

	printf("open %d, again %d, close %d, descriptors left %d\n", first, second,
	       vhsaKmtCloseKFD(), lowest_free_descriptor() - before);
	return 0;
}
