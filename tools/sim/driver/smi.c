// SPDX-License-Identifier: MIT
/*
 * System management events. A listener's descriptor is one end of a socket pair: it writes the mask
 * of events that it wants, and reads lines of text.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "control_debug.h"
#include "driver/debug.h"

#define SMI_EVENT_MIGRATE_START	 5
#define SMI_EVENT_MIGRATE_END	 6
#define MIGRATE_TRIGGER_PREFETCH 0

struct listener {
	struct listener *next;
	uint32_t gpu_id;
	int fd;
	uint64_t events;
};

static struct listener *listeners;

static void drop(struct listener **link)
{
	struct listener *listener = *link;

	*link = listener->next;
	close(listener->fd);
	free(listener);
}

/* Takes in the masks written since the last time, and drops listeners that have hung up. */
static void refresh(void)
{
	for (struct listener **link = &listeners; *link;) {
		ssize_t size = recv((*link)->fd, &(*link)->events, sizeof((*link)->events), 0);

		if (size < 0 && errno == EAGAIN)
			link = &(*link)->next;
		else if (size <= 0)
			drop(link);
	}
}

__attribute__((format(printf, 3, 4))) static void announce(uint32_t gpu_id, unsigned int event,
							   const char *format, ...)
{
	char line[KFD_SMI_EVENT_MSG_SIZE];
	int prefix = snprintf(line, sizeof(line), "%x ", event);
	va_list args;

	va_start(args, format);
	vsnprintf(line + prefix, sizeof(line) - prefix, format, args);
	va_end(args);

	refresh();
	for (const struct listener *each = listeners; each; each = each->next)
		if (each->gpu_id == gpu_id && each->events & KFD_SMI_EVENT_MASK_FROM_INDEX(event))
			send(each->fd, line, strlen(line), MSG_NOSIGNAL);
}

void smi_report_migration(uint64_t address, uint64_t size, uint32_t from, uint32_t to)
{
	uint64_t first = address / settings.page_size, pages = size / settings.page_size;
	uint32_t gpu_id = to ? to : from;

	if (!listeners)
		return;
	announce(gpu_id, SMI_EVENT_MIGRATE_START,
		 "%" PRIu64 " -%d @%" PRIx64 "(%" PRIx64 ") %x->%x %x:0 %d\n", driver_now(),
		 getpid(), first, pages, from, to, to, MIGRATE_TRIGGER_PREFETCH);
	announce(gpu_id, SMI_EVENT_MIGRATE_END,
		 "%" PRIu64 " -%d @%" PRIx64 "(%" PRIx64 ") %x->%x %d%s\n", driver_now(), getpid(),
		 first, pages, from, to, MIGRATE_TRIGGER_PREFETCH,
		 settings.version == DRIVER_1_23 ? " 0" : "");
}

void smi_report_vm_fault(const struct gpu *gpu)
{
	announce(gpu->id, KFD_SMI_EVENT_VMFAULT, "%x:%.15s\n", getpid(),
		 program_invocation_short_name);
}

void sim_smi_throttle(uint32_t gpu_id, uint64_t throttlers)
{
	static unsigned int times;

	driver_lock();
	announce(gpu_id, KFD_SMI_EVENT_THERMAL_THROTTLE, "%" PRIx64 ":%x\n", throttlers, ++times);
	driver_unlock();
}

static int open_events(void *data)
{
	struct kfd_ioctl_smi_events_args *args = data;
	struct listener *listener;
	int ends[2];

	if (!gpu_find(args->gpuid))
		return -EINVAL;
	refresh();
	/* Like the driver's, the caller's end never blocks and stays open across exec. */
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends))
		return -errno;
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);

	listener = driver_alloc(sizeof(*listener));
	*listener = (struct listener){ .next = listeners, .gpu_id = args->gpuid, .fd = ends[1] };
	listeners = listener;
	args->anon_fd = ends[0];
	return 0;
}

static void count(struct sim_objects *objects)
{
	refresh();
	for (const struct listener *each = listeners; each; each = each->next)
		objects->debug_objects++;
}

static void forget_parent(void)
{
	while (listeners)
		drop(&listeners);
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(SMI_EVENTS, open_events, DRIVER_1_11),
};

DRIVER_GROUP(smi, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent);
