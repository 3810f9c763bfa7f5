// SPDX-License-Identifier: MIT
/* Shared virtual memory: attributes of ordinary CPU address ranges. GPUs are named by gpu_id. */
#pragma once

#include "kfd/memory.h"

/* The attributes' bytes are added to the size field of the request. */
#define KFD_SVM_MAX_ATTRIBUTES                                 \
	((_IOC_SIZEMASK - sizeof(struct kfd_ioctl_svm_args)) / \
	 sizeof(struct kfd_ioctl_svm_attribute))

/* Enough for an attribute for each GPU, and one of every other kind. */
#define KFD_SVM_USUAL_ATTRIBUTES (MAX_GPUS + 8)

union kfd_svm_room {
	struct kfd_ioctl_svm_args args;
	char bytes[sizeof(struct kfd_ioctl_svm_args) +
		   KFD_SVM_USUAL_ATTRIBUTES * sizeof(struct kfd_ioctl_svm_attribute)];
};

/* Returns a request whose attributes are yet to be filled in: in @room, on the heap, or NULL. */
struct kfd_ioctl_svm_args *kfd_svm_begin(union kfd_svm_room *room, uint32_t op, uint64_t address,
					 uint64_t size, uint32_t count);
int kfd_svm_send(struct kfd_ioctl_svm_args *args);
void kfd_svm_end(union kfd_svm_room *room, struct kfd_ioctl_svm_args *args);

/* All three at once. */
int kfd_svm_set(uint64_t address, uint64_t size, const struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count);
int kfd_svm_get(uint64_t address, uint64_t size, struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count);

/* Sets the mode, unless it is negative, and gives back the one in force. */
int kfd_xnack_mode(int32_t *mode);
