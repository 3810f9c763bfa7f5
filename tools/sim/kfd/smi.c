// SPDX-License-Identifier: MIT
#include "kfd/smi.h"

#include <inttypes.h>
#include <stdarg.h>
#include <sys/socket.h>

#include "base/heap.h"
#include "base/host.h"

#define SMI_EVENT_MIGRATE_START	 5
#define SMI_EVENT_MIGRATE_END	 6
#define MIGRATE_TRIGGER_PREFETCH 0

/* It has one end of a socket pair, to which it writes the mask of events that it wants. */
struct listener {
	struct listener *next;
	uint32_t gpu_id;
	int fd;
	uint64_t events;
};

/* Takes in the masks written since the last time, and drops listeners that have hung up. */
size_t smi_count_listeners(struct kfd_process *process)
{
	size_t count = 0;

	for (struct listener **link = &process->listeners; *link;) {
		struct listener *listener = *link;
		int size = KERNEL(read, listener->fd, &listener->events, sizeof(listener->events));

		if (size == -EAGAIN) {
			link = &listener->next;
			count++;
		} else if (size <= 0) {
			*link = listener->next;
			descriptor_close_hidden(listener->fd);
			heap_free(listener);
		}
	}
	return count;
}

PRINTF(4, 5)
static void announce(struct kfd_process *process, uint32_t gpu_id, unsigned int event,
		     const char *format, ...)
{
	char line[KFD_SMI_EVENT_MSG_SIZE];
	int prefix = snprintf(line, sizeof(line), "%x ", event);
	va_list args;

	va_start(args, format);
	vsnprintf(line + prefix, sizeof(line) - prefix, format, args);
	va_end(args);

	smi_count_listeners(process);
	for (const struct listener *each = process->listeners; each; each = each->next)
		if (each->gpu_id == gpu_id && each->events & KFD_SMI_EVENT_MASK_FROM_INDEX(event))
			KERNEL(sendto, each->fd, line, strlen(line), MSG_NOSIGNAL);
}

void smi_report_migration(struct kfd_process *process, const struct range *range, uint32_t from,
			  uint32_t to)
{
	uint64_t first = range->start / settings.page_size;
	uint64_t pages = (range->end - range->start) / settings.page_size;
	uint32_t gpu_id = to ? to : from;

	if (!process->listeners)
		return;
	announce(process, gpu_id, SMI_EVENT_MIGRATE_START,
		 "%" PRIu64 " -%d @%" PRIx64 "(%" PRIx64 ") %x->%x %x:0 %d\n", driver_now(),
		 getpid(), first, pages, from, to, to, MIGRATE_TRIGGER_PREFETCH);
	announce(process, gpu_id, SMI_EVENT_MIGRATE_END,
		 "%" PRIu64 " -%d @%" PRIx64 "(%" PRIx64 ") %x->%x %d%s\n", driver_now(), getpid(),
		 first, pages, from, to, MIGRATE_TRIGGER_PREFETCH,
		 process->driver->release >= LINUX_7_2 ? " 0" : "");
}

void smi_report_vm_fault(const struct device *device)
{
	announce(device->process, device->id, KFD_SMI_EVENT_VMFAULT, "%x:%.15s\n", getpid(),
		 program_invocation_short_name);
}

void smi_report_throttling(struct kfd_process *process, uint32_t gpu_id, uint64_t throttlers)
{
	announce(process, gpu_id, KFD_SMI_EVENT_THERMAL_THROTTLE, "%" PRIx64 ":%x\n", throttlers,
		 ++process->throttlings);
}

static int open_events(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_smi_events_args *args = data;
	struct listener *listener;
	int ends[2];

	if (!device_find(process, args->gpuid))
		return -EINVAL;
	smi_count_listeners(process);

	/* Like the driver's, the caller's end never blocks and stays open across exec. */
	int err = KERNEL(socketpair, AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends);

	if (err)
		return err;
	listener = heap_alloc(sizeof(*listener));
	*listener = (struct listener){ .next = process->listeners,
				       .gpu_id = args->gpuid,
				       .fd = descriptor_hide(ends[1]) };
	process->listeners = listener;
	args->anon_fd = ends[0];
	return 0;
}

const struct kfd_ioctl smi_ioctls[] = {
	IOCTL(SMI_EVENTS, open_events),
	{ 0 },
};
