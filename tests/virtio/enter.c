// SPDX-License-Identifier: MIT
#include "enter.h"

#include <stdlib.h>

#include "hsakmt/hsakmt.h"
#include "virtio/launch.h"

#define DMABUF_BYTES 65536

static bool export_buffer(int *dmabuf)
{
	HsaMemFlags flags = { .ui32 = { .NonPaged = 1, .HostAccess = 1 } };
	HSAuint64 offset;
	void *buffer;

	return !hsaKmtOpenKFD() && !hsaKmtAllocMemory(1, DMABUF_BYTES, flags, &buffer) &&
	       !hsaKmtExportDMABufHandle(buffer, DMABUF_BYTES, dmabuf, &offset);
}

const char *enter_guest(const char *host_root, int *dmabuf)
{
	static struct path root;
	struct tree guest = { .root = root.text };

	root = path_format("%s/guest", host_root);
	tree_link(&guest, GUEST_HOST_MACHINE, "..");
	guest_start(&guest, HOST_PROGRAM);
	if (dmabuf && !export_buffer(dmabuf))
		tree_fail(&guest, "cannot export a buffer");
	if (guest.failed) {
		fprintf(stderr, "%s\n", guest.why);
		abort();
	}
	sim_use(root.text, "1.17");
	return root.text;
}
