// SPDX-License-Identifier: MIT
/* The connection to the driver. Functions return 0 or -errno. */
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "hsakmt/linux/kfd_ioctl.h"
#include "os/backend.h"
#include "util/log.h"

/* The minor version that brought each feature. A driver may still be built without it. */
enum kfd_feature {
	KFD_SMI_EVENTS = 3,
	KFD_SVM = 5,
	KFD_AVAILABLE_MEMORY = 9,
	KFD_SVM_SAVE_AREA = 11,
	KFD_EXPORT_DMABUF = 12,
	KFD_DEBUGGER = 13,
	KFD_EVENT_AGE = 14,
	KFD_CONTIGUOUS_VRAM = 16,
	KFD_PC_SAMPLING = 16,
	KFD_SDMA_ENGINE_CHOICE = 17,
	KFD_METADATA_RING = 22,
};

struct kfd_connection {
	struct kfd_ioctl_get_version_args version;
	struct backend_info info;
	atomic_int owner;      /* the process that opened it */
	atomic_bool inherited; /* this process is known to be a child of that one */
};

extern struct kfd_connection kfd_connection __attribute__((visibility("hidden")));

static inline bool kfd_has(enum kfd_feature feature)
{
	return kfd_connection.version.minor_version >= feature;
}

#define ERR_NO_VERSION	  EPROTO
#define ERR_OTHER_VERSION EPROTONOSUPPORT /* the major one */

/* Gives one of those, or the reason why the device does not open. */
int kfd_open(void);

/* Compares process ids, since a raw clone() runs no fork handlers. */
bool kfd_is_inherited(void);
void kfd_forget_parent(void);

/* EAGAIN passes within a few tries. A driver that keeps it up must not hang the host. */
#define KFD_MAX_TRIES 100000

/* What kfd_ioctl() does after a first @result that is a failure, or is to be logged. */
__attribute__((cold)) int kfd_ioctl_conclude(unsigned long request, void *args, int result,
					     int tries);

/* Returns the result, which may be a count. After EINTR or EAGAIN it sends @args again. */
static inline int kfd_ioctl(unsigned long request, void *args)
{
	int result = backend_ioctl(request, args);

	if (unlikely(result < 0) || log_enabled(LOG_DEBUG))
		return kfd_ioctl_conclude(request, args, result, KFD_MAX_TRIES);
	return result;
}

/* For a request that its answer overwrites, and that only the caller can make again. */
int kfd_ioctl_once(unsigned long request, void *args);

/* For requests to which EAGAIN is an answer. */
int kfd_ioctl_poll(unsigned long request, void *args);
