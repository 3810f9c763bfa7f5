// SPDX-License-Identifier: MIT
/* Shared virtual memory: attributes of ordinary CPU address ranges. GPUs are named by gpu_id. */
#pragma once

#include "kfd/kfd.h"

/* The attributes' bytes are added to the size field of the request. */
#define KFD_SVM_MAX_ATTRIBUTES                                 \
	((_IOC_SIZEMASK - sizeof(struct kfd_ioctl_svm_args)) / \
	 sizeof(struct kfd_ioctl_svm_attribute))

int kfd_svm_set(uint64_t address, uint64_t size, const struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count);
int kfd_svm_get(uint64_t address, uint64_t size, struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count);

/* Sets the mode, unless it is negative, and gives back the one in force. */
int kfd_xnack_mode(int32_t *mode);
