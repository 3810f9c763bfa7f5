// SPDX-License-Identifier: MIT
#include "fmm/alloc.h"

#include <string.h>

#include "fmm/flags.h"
#include "fmm/pages.h"
#include "util/log.h"

enum source {
	SOURCE_NOTHING,
	SOURCE_PLAIN,
	SOURCE_PAGED,
	SOURCE_GTT,
	SOURCE_VRAM,
	SOURCE_UDMABUF,
};

struct plan {
	const struct placement_request *placed;
	enum source source;
	HsaMemFlags flags;
	const struct node *node; /* that queries name */
	struct aperture *aperture;
	uint64_t size;
	uint64_t range_size; /* twice that for a ring that GPUs see twice in a row */
};

bool fmm_is_vram(struct fmm *fmm, const struct fmm_request *request)
{
	HsaMemFlags flags = request->flags;

	return request->node->gpu_id && flags.ui32.NonPaged && !flags.ui32.GTTAccess &&
	       !flags.ui32.OnlyAddress && !fmm->config->zero_frame_buffer;
}

static void plan_vram(struct fmm *fmm, struct plan *plan)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	bool is_apu = !nodes->has_dgpu || plan->node->drm.integrated;

	plan->aperture = plan->flags.ui32.NoAddress ? &fmm->layout.tokens
						    : layout_vram(&fmm->layout, plan->node);
	plan->source = SOURCE_VRAM;
	if (fmm->config->use_udmabuf && is_apu && plan->aperture == &fmm->layout.shared &&
	    !plan->flags.ui32.AQLQueueMemory)
		plan->source = SOURCE_UDMABUF;
	if (plan->flags.ui32.AQLQueueMemory && node_shares_addresses(nodes, plan->node))
		plan->range_size *= 2;
}

static void plan_host(struct fmm *fmm, struct plan *plan)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	bool has_userptr = fmm->config->userptr_for_paged_memory &&
			   kfd_connection.info.has_userptr && !fmm->userptrs_refused;
	HsaMemFlags *flags = &plan->flags;

	/* What stands in for VRAM behaves like it. */
	if (fmm->config->zero_frame_buffer && plan->node->gpu_id && flags->ui32.NonPaged)
		flags->ui32.CoarseGrain = 1;

	if (nodes->has_dgpu) {
		plan->source = !flags->ui32.NonPaged && has_userptr ? SOURCE_PAGED : SOURCE_GTT;
		plan->aperture = flags->ui32.CoarseGrain ? fmm->layout.coarse : fmm->layout.fine;
		if (flags->ui32.AQLQueueMemory)
			plan->range_size *= 2;
	} else {
		plan->source = SOURCE_PLAIN;
		plan->aperture = &fmm->layout.shared;
	}

	if (flags->ui32.OnlyAddress)
		plan->source = SOURCE_NOTHING;
	if (flags->ui32.OnlyAddress || flags->ui32.GTTAccess || !nodes->has_dgpu)
		plan->node = node_get(nodes, 0);
}

static uint32_t driver_flags(struct fmm *fmm, const struct plan *plan)
{
	HsaMemFlags flags = plan->flags;

	flags.ui32.ExecuteAccess |= fmm->always_executable;
	return flags_to_driver(flags, plan->source == SOURCE_VRAM, fmm->config->disable_cache);
}

static int fill_plain(struct object *obj, const struct plan *plan)
{
	int prot = PROT_READ | (plan->flags.ui32.ReadOnly ? 0 : PROT_WRITE) |
		   (plan->flags.ui32.ExecuteAccess ? PROT_EXEC : 0);

	obj->kind = OBJECT_HOST;
	return range_map_pages(&obj->range, plan->size, prot, -1);
}

static int fill_paged(struct fmm *fmm, struct object *obj, const struct plan *plan)
{
	struct kfd_buffer buffer = {
		.flags = driver_flags(fmm, plan) | KFD_IOC_ALLOC_MEM_FLAGS_USERPTR,
		.cpu_address = obj->range.start,
		.size = obj->range.size,
	};
	int err = range_map_pages(&obj->range, plan->size, PROT_READ | PROT_WRITE, -1);

	if (!err)
		err = pages_prepare(fmm, plan->node, plan->flags, obj->range.start, plan->size);
	return err ? err : object_alloc_buffers(obj, &buffer);
}

static int fill_resident(struct fmm *fmm, struct object *obj, const struct plan *plan)
{
	bool vram = plan->source == SOURCE_VRAM, accessible = plan->flags.ui32.HostAccess;
	struct kfd_buffer buffer = {
		.flags = driver_flags(fmm, plan) | (vram ? 0 : KFD_IOC_ALLOC_MEM_FLAGS_GTT),
		.size = obj->range.size,
	};
	int err = object_alloc_buffers(obj, &buffer);

	if (err || !aperture_has_cpu_addresses(plan->aperture))
		return err;

	/* Debuggers reach even invisible VRAM, by ptrace through a mapping without access. */
	if (vram || accessible)
		return object_map_to_cpu(obj, plan->size, accessible, buffer.mmap_offset);
	return range_claim(&obj->range);
}

static int fill(struct fmm *fmm, struct object *obj, const struct plan *plan)
{
	switch (plan->source) {
	case SOURCE_NOTHING:
		obj->kind = OBJECT_ADDRESS;
		return range_claim(&obj->range);
	case SOURCE_PLAIN:
		return fill_plain(obj, plan);
	case SOURCE_PAGED:
		return fill_paged(fmm, obj, plan);
	case SOURCE_UDMABUF:
		return pages_import_udmabuf(fmm, obj);
	default:
		return fill_resident(fmm, obj, plan);
	}
}

static int build(struct fmm *fmm, const struct plan *plan, bool guess, void **address)
{
	const struct fmm_request *request = &plan->placed->request;
	struct object *obj;
	int err;

	obj = object_new(OBJECT_BUFFER);
	if (!obj)
		return -ENOMEM;
	obj->flags = plan->flags;
	obj->node_id = plan->node->id;
	obj->gpu = plan->placed->gpu;
	obj->internal = plan->placed->internal;

	err = (guess ? range_guess : range_hold)(&obj->range, plan->aperture, request->address,
						 plan->range_size, request->alignment);
	if (!err)
		err = fill(fmm, obj, plan);
	return index_publish(&fmm->index, obj, err, address);
}

static int guess_and_build(struct fmm *fmm, const struct plan *plan, void **address)
{
	bool anywhere = !plan->placed->request.address;
	int err = build(fmm, plan, anywhere, address);

	return err == -EADDRINUSE && anywhere ? build(fmm, plan, false, address) : err;
}

int alloc_memory(struct fmm *fmm, const struct placement_request *placed, void **address)
{
	const struct fmm_request *request = &placed->request;
	struct plan plan = { .placed = placed, .flags = request->flags, .node = request->node };
	int err;

	if (request->size > MAX_RANGE_SIZE)
		return -ENOMEM;
	plan.size = plan.range_size = align_up(request->size, page_size);
	(fmm_is_vram(fmm, request) ? plan_vram : plan_host)(fmm, &plan);

	if (plan.source == SOURCE_UDMABUF) {
		err = build(fmm, &plan, false, address);
		if (!err)
			return 0;
		log_info("no udmabuf, so the driver allocates: %s", strerror(-err));
		plan.source = SOURCE_VRAM;
	}

	err = guess_and_build(fmm, &plan, address);
	if (err == -EOPNOTSUPP && plan.source == SOURCE_PAGED) {
		/* Not an SVM range instead: the driver takes only a buffer for a queue's ring. */
		log_info("the driver refuses userptrs, so paged memory is pinned from now on");
		fmm->userptrs_refused = true;
		plan.source = SOURCE_GTT;
		err = guess_and_build(fmm, &plan, address);
	}
	return err;
}

int fmm_alloc(struct fmm *fmm, const struct fmm_request *request, void **address)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	struct placement_request placed = {
		.request = *request,
		.gpu = request->node->gpu_id ? request->node : nodes->gpus[0],
	};
	int err = alloc_memory(fmm, &placed, address);

	if (err)
		log_error("cannot allocate %llu bytes on node %u with flags %#x: %s",
			  (unsigned long long)request->size, request->node->id,
			  request->flags.Value, strerror(-err));
	return err;
}
