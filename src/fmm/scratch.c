// SPDX-License-Identifier: MIT
/* Scratch memory: one range for each GPU, whose parts get memory only while they are mapped. */
#include <stdlib.h>

#include "fmm/manager.h"

#define SCRATCH_ALIGNMENT (64 * KIB)

/* There is one for each queue that spills, so a list will do. */
struct scratch_piece {
	struct scratch_piece *next;
	uint64_t address, size, handle;
	bool mapped;
};

/* Without a dGPU, waves use the pages of the range itself. */
static bool has_pieces(struct fmm *fmm)
{
	const struct node_table *nodes = fmm->nodes;

	return nodes->has_dgpu;
}

static int build(struct fmm *fmm, const struct fmm_request *request, void **address)
{
	uint64_t size = align_up(request->size, SCRATCH_ALIGNMENT);
	struct object *obj = object_new(fmm, OBJECT_SCRATCH, 0);
	int err;

	if (!obj)
		return -ENOMEM;
	obj->gpu = request->node;

	err = range_hold(&obj->range, has_pieces(fmm) ? fmm->coarse : &fmm->shared,
			 request->address, size, SCRATCH_ALIGNMENT);
	if (!err)
		err = has_pieces(fmm)
			      ? range_claim(&obj->range)
			      : range_map_pages(&obj->range, size, PROT_READ | PROT_WRITE, -1);
	if (!err)
		err = kfd_set_scratch_base(obj->gpu->gpu_id, obj->range.start);
	return object_publish(fmm, obj, err, address);
}

int fmm_alloc_scratch(struct fmm *fmm, const struct fmm_request *request, void **address)
{
	atomic_bool *has_scratch;
	int err;

	if (!request->node->gpu_id || request->size > MAX_RANGE_SIZE ||
	    !is_aligned(request->address, SCRATCH_ALIGNMENT))
		return -EINVAL;

	has_scratch = &fmm->gpus[request->node->slot].has_scratch;
	if (atomic_exchange(has_scratch, true))
		return -EEXIST;
	err = build(fmm, request, address);
	if (err)
		*has_scratch = false;
	return err;
}

static int remove_piece(struct object *scratch, struct scratch_piece **link)
{
	struct scratch_piece *piece = *link;
	uint32_t done = 0;
	int err = piece->mapped ? kfd_unmap(piece->handle, &scratch->gpu->gpu_id, 1, &done) : 0;

	piece->mapped &= !done;
	if (!err && piece->handle)
		err = kfd_free(piece->handle);
	if (err)
		return err;

	clear_addresses(piece->address, piece->size);
	*link = piece->next;
	free(piece);
	return 0;
}

static int fill_piece(const struct node *gpu, struct scratch_piece *piece)
{
	struct kfd_buffer buffer = {
		.gpu_id = gpu->gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE | KFD_IOC_ALLOC_MEM_FLAGS_VRAM,
		.gpu_address = piece->address,
		.size = piece->size,
	};
	struct mapping mapping = { piece->address, piece->size, PROT_NONE, PLACE_OVER, 0 };
	uint32_t done = 0;
	int err = kfd_alloc(&buffer);

	piece->handle = buffer.handle;
	mapping.offset = buffer.mmap_offset;
	if (!err)
		err = backend->map(&mapping, &gpu->drm);
	if (!err)
		err = sys_advise(piece->address, piece->size, MADV_DONTFORK);
	if (!err)
		err = kfd_map(piece->handle, &gpu->gpu_id, 1, &done);
	piece->mapped = done;
	return err;
}

int scratch_map(struct fmm *fmm, struct object *scratch, uint64_t address, uint64_t size)
{
	struct scratch_piece *piece;
	int err;

	if (!has_pieces(fmm))
		return 0;
	if (!size || size > scratch->range.start + scratch->range.size - address ||
	    !is_aligned(address, page_size))
		return -ENXIO;

	size = align_up(size, page_size);
	for (piece = scratch->pieces; piece; piece = piece->next)
		if (piece->address < address + size && address < piece->address + piece->size)
			return -EADDRINUSE;

	piece = malloc(sizeof(*piece));
	if (!piece)
		return -ENOMEM;
	*piece =
		(struct scratch_piece){ .next = scratch->pieces, .address = address, .size = size };
	scratch->pieces = piece;

	err = fill_piece(scratch->gpu, piece);
	if (err)
		remove_piece(scratch, &scratch->pieces);
	return err;
}

int scratch_unmap(struct fmm *fmm, struct object *scratch, uint64_t address)
{
	for (struct scratch_piece **link = &scratch->pieces; *link; link = &(*link)->next)
		if ((*link)->address == address)
			return remove_piece(scratch, link);
	return has_pieces(fmm) ? -ENOENT : 0;
}

int scratch_free(struct fmm *fmm, struct object *scratch)
{
	int err = 0;

	while (!err && scratch->pieces)
		err = remove_piece(scratch, &scratch->pieces);
	if (!err)
		err = object_destroy(fmm, scratch);
	if (!err)
		fmm->gpus[scratch->gpu->slot].has_scratch = false;
	return err;
}
