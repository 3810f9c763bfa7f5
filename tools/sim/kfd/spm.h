// SPDX-License-Identifier: MIT
/*
 * The streaming performance monitor, after the published source of AMD's out-of-tree driver and
 * never compared with it running. It counts nothing: its only data is what a test emits.
 */
#pragma once

#include "base/lock.h"
#include "kfd/process.h"

struct monitor {
	bool acquired;
	bool lost_data;
	uint64_t buffer;
	uint32_t size;
	uint32_t filled;
	struct waitqueue waiters;
};

extern const struct kfd_ioctl spm_ioctls[];

/* False unless the monitor has a destination. */
bool spm_emit(struct monitor *monitor, const void *data, size_t size);
