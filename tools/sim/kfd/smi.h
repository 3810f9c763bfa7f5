// SPDX-License-Identifier: MIT
/* System management events, which listeners read as lines of text. */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl smi_ioctls[];

/* A prefetch moves these bytes. A location is a GPU id; 0 is the host. */
void smi_report_migration(struct kfd_process *process, const struct range *range, uint32_t from,
			  uint32_t to);
void smi_report_vm_fault(const struct device *device);
void smi_report_throttling(struct kfd_process *process, uint32_t gpu_id, uint64_t throttlers);

size_t smi_count_listeners(struct kfd_process *process);
