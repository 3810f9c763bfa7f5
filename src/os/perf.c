// SPDX-License-Identifier: MIT
#include "os/perf.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ANY_PROCESS (-1)
#define FIRST_CPU   0
#define NO_GROUP    (-1)

int perf_open(uint32_t pmu_type, uint64_t event)
{
	struct perf_event_attr attr = {
		.type = pmu_type, .size = sizeof(attr), .config = event, .disabled = 1
	};
	/* No libc has a wrapper for this one. */
	int fd = syscall(SYS_perf_event_open, &attr, ANY_PROCESS, FIRST_CPU, NO_GROUP,
			 PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int perf_set_running(int fd, bool running)
{
	return ioctl(fd, running ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) ? -errno : 0;
}

int perf_read(int fd, uint64_t *value)
{
	return read(fd, value, sizeof(*value)) == sizeof(*value) ? 0 : -EIO;
}
