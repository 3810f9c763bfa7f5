// SPDX-License-Identifier: MIT
#include "kfd/svm.h"

#include <errno.h>
#include <string.h>

static int exchange(uint32_t op, uint64_t address, uint64_t size,
		    const struct kfd_ioctl_svm_attribute *in, struct kfd_ioctl_svm_attribute *out,
		    uint32_t count)
{
	union {
		struct kfd_ioctl_svm_args args;
		char room[_IOC_SIZEMASK];
	} message;
	size_t bytes = count * sizeof(*in);
	int err;

	if (count > KFD_SVM_MAX_ATTRIBUTES)
		return -E2BIG;

	message.args.start_addr = address;
	message.args.size = size;
	message.args.op = op;
	message.args.nattr = count;
	memcpy(message.args.attrs, in, bytes);

	err = kfd_ioctl(AMDKFD_IOC_SVM + (bytes << _IOC_SIZESHIFT), &message);
	if (!err && out)
		memcpy(out, message.args.attrs, bytes);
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
