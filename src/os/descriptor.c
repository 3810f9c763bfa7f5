// SPDX-License-Identifier: MIT
#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* The mark is the signal for O_ASYNC, which our files never use. No one else would choose this. */
#define MARK SIGTTOU

int descriptor_open_device(const char *path)
{
	int fd;

	do
		fd = open(path, O_RDWR | O_CLOEXEC);
	while (fd < 0 && errno == EINTR);
	return fd < 0 ? -errno : fd;
}

void descriptor_mark(int fd)
{
	fcntl(fd, F_SETSIG, MARK);
}

enum descriptor_state descriptor_state(int fd)
{
	int mark = fcntl(fd, F_GETSIG);

	if (mark == MARK)
		return DESCRIPTOR_OURS;
	return mark < 0 && errno == EBADF ? DESCRIPTOR_CLOSED : DESCRIPTOR_REUSED;
}

void descriptor_close_if_ours(int fd)
{
	if (descriptor_state(fd) == DESCRIPTOR_OURS)
		close(fd);
}
