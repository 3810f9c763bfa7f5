// SPDX-License-Identifier: MIT
#include "kfd/svm.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct kfd_ioctl_svm_args *kfd_svm_begin(union kfd_svm_room *room, uint32_t op, uint64_t address,
					 uint64_t size, uint32_t count)
{
	struct kfd_ioctl_svm_args *args = &room->args;

	if (count > KFD_SVM_USUAL_ATTRIBUTES)
		args = malloc(sizeof(*args) + count * sizeof(*args->attrs));
	if (args) {
		args->start_addr = address;
		args->size = size;
		args->op = op;
		args->nattr = count;
	}
	return args;
}

int kfd_svm_send(struct kfd_ioctl_svm_args *args)
{
	return kfd_ioctl(AMDKFD_IOC_SVM + (args->nattr * sizeof(*args->attrs) << _IOC_SIZESHIFT),
			 args);
}

void kfd_svm_end(union kfd_svm_room *room, struct kfd_ioctl_svm_args *args)
{
	if (args != &room->args)
		free(args);
}

static int exchange(uint32_t op, uint64_t address, uint64_t size,
		    const struct kfd_ioctl_svm_attribute *in, struct kfd_ioctl_svm_attribute *out,
		    uint32_t count)
{
	union kfd_svm_room room;
	struct kfd_ioctl_svm_args *args = kfd_svm_begin(&room, op, address, size, count);
	int err;

	if (!args)
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++)
		args->attrs[i] = in[i];
	err = kfd_svm_send(args);
	if (!err && out)
		memcpy(out, args->attrs, count * sizeof(*out));
	kfd_svm_end(&room, args);
	return err;
}

int kfd_svm_set(uint64_t address, uint64_t size, const struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count)
{
	return exchange(KFD_IOCTL_SVM_OP_SET_ATTR, address, size, attributes, NULL, count);
}

int kfd_svm_get(uint64_t address, uint64_t size, struct kfd_ioctl_svm_attribute *attributes,
		uint32_t count)
{
	return exchange(KFD_IOCTL_SVM_OP_GET_ATTR, address, size, attributes, attributes, count);
}

int kfd_xnack_mode(int32_t *mode)
{
	struct kfd_ioctl_set_xnack_mode_args args = { .xnack_enabled = *mode };
	int err = kfd_ioctl(AMDKFD_IOC_SET_XNACK_MODE, &args);

	if (!err)
		*mode = args.xnack_enabled;
	return err;
}
