// SPDX-License-Identifier: MIT
#include "fmm/pages.h"

/* A thread's own policy, as from numactl, wins over a mere preference. */
static int bind_to_node(struct fmm *fmm, const struct node *node, HsaMemFlags flags,
			uint64_t address, uint64_t size)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	bool strict = flags.ui32.NoSubstitute;
	int err = 0;

	if (flags.ui32.NoNUMABind)
		err = -EINVAL;
	else if (nodes->numa_count <= 1)
		return 0;
	else if (!node || node->numa_node == NO_NODE)
		err = -ENODEV;
	else if (strict || !sys_thread_has_numa_policy())
		err = sys_numa_bind(address, size, node->numa_node, strict);

	/* Containers forbid the call, and programs must still run in them. */
	return strict && err != -EPERM ? err : 0;
}

int pages_prepare(struct fmm *fmm, const struct node *node, HsaMemFlags flags, uint64_t address,
		  uint64_t size)
{
	int err = bind_to_node(fmm, node, flags, address, size);

	if (err)
		return err;

	/* Only a wish: kernels without transparent huge pages refuse it. */
	if (size >= HUGE_PAGE)
		sys_advise(address, size, MADV_HUGEPAGE);

	/* Copy-on-write after a fork would stop the process's queues. */
	return sys_advise(address, size, MADV_DONTFORK);
}

static int import_memfd(struct object *obj, int memfd)
{
	struct kfd_buffer buffer = { .gpu_id = obj->gpu->gpu_id, .gpu_address = obj->range.start };
	int dmabuf = sys_udmabuf(memfd, obj->range.size), err;

	if (dmabuf < 0)
		return dmabuf;
	err = kfd_import_dmabuf(dmabuf, &buffer);
	obj->handle = buffer.handle;
	sys_close(dmabuf);
	return err;
}

int pages_import_udmabuf(struct fmm *fmm, struct object *obj)
{
	const struct node *gpu = obj->gpu;
	const struct node *cpu =
		gpu->numa_node == NO_NODE ? node_get(fmm_nodes(fmm), gpu->near_cpu) : gpu;
	HsaMemFlags strict = { .ui32.NoSubstitute = 1 };
	uint64_t size = obj->range.size;
	int memfd, err;

	/* The pages are pinned at once, and a full node would wake the out-of-memory killer. */
	if (cpu && cpu->numa_node != NO_NODE && sys_numa_free_bytes(cpu->numa_node) < size)
		return -ENOMEM;

	memfd = sys_sealed_memfd(size);
	if (memfd < 0)
		return memfd;

	err = range_map_pages(&obj->range, size, PROT_READ | PROT_WRITE, memfd);
	if (!err)
		err = pages_prepare(fmm, cpu, strict, obj->range.start, size);
	if (!err)
		err = import_memfd(obj, memfd);
	sys_close(memfd);
	return err;
}
