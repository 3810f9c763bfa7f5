// SPDX-License-Identifier: MIT
#include "kfd/storage.h"

#include <errno.h>
#include <string.h>

int kfd_storage_transfer(const struct kfd_ais_in_args *request, struct kfd_ais_out_args *result)
{
	struct kfd_ioctl_ais_args args;
	int err;

	/* A transfer names its place in both the file and the buffer, so it can start over. */
	do {
		args.in = *request;
		err = kfd_ioctl_once(AMDKFD_IOC_AIS_OP, &args);
	} while (err == -EINTR);

	/* A driver that refuses at once leaves the request where the answer would be. */
	if (err && !memcmp(&args.in, request, sizeof(*request)))
		*result = (struct kfd_ais_out_args){ .status = err };
	else
		*result = args.out;
	return err ? err : result->status;
}
