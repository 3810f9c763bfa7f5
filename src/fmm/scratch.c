// SPDX-License-Identifier: MIT
#include "fmm/scratch.h"

#include <stdlib.h>

#define SCRATCH_ALIGNMENT (64 * KIB)

struct piece {
	struct va_block block;
	uint64_t handle;
	bool mapped;
};

/* NULL without a dGPU, where waves use the pages of the range itself. */
static struct va_heap *pieces_of(const struct object *scratch)
{
	return scratch->extra;
}

static int fill_with_pages(struct fmm *fmm, struct range *range, uint64_t address, uint64_t size)
{
	int err = range_hold(range, &fmm->layout.shared, address, size, SCRATCH_ALIGNMENT);

	return err ? err : range_map_pages(range, size, PROT_READ | PROT_WRITE, -1);
}

static int leave_for_pieces(struct fmm *fmm, struct object *obj, uint64_t address, uint64_t size)
{
	int err = range_hold(&obj->range, fmm->layout.coarse, address, size, SCRATCH_ALIGNMENT);
	struct va_heap *pieces = err ? NULL : malloc(sizeof(*pieces));

	if (!pieces)
		return err ? err : -ENOMEM;
	*pieces = (struct va_heap){ .start = obj->range.start, .end = obj->range.start + size };
	obj->extra = pieces;
	return range_claim(&obj->range);
}

static int build(struct fmm *fmm, const struct fmm_request *request, void **address)
{
	uint64_t size = align_up(request->size, SCRATCH_ALIGNMENT);
	struct object *obj = object_new(OBJECT_SCRATCH);
	int err;

	if (!obj)
		return -ENOMEM;
	obj->gpu = request->node;

	if (fmm_nodes(fmm)->has_dgpu)
		err = leave_for_pieces(fmm, obj, request->address, size);
	else
		err = fill_with_pages(fmm, &obj->range, request->address, size);
	if (!err)
		err = kfd_set_scratch_base(obj->gpu->gpu_id, obj->range.start);
	return index_publish(&fmm->index, obj, err, address);
}

int fmm_alloc_scratch(struct fmm *fmm, const struct fmm_request *request, void **address)
{
	atomic_bool *has_scratch;
	int err;

	if (!request->node->gpu_id || request->size > MAX_RANGE_SIZE ||
	    !is_aligned(request->address, SCRATCH_ALIGNMENT))
		return -EINVAL;

	has_scratch = &fmm->has_scratch[request->node->slot];
	if (atomic_exchange(has_scratch, true))
		return -EEXIST;
	err = build(fmm, request, address);
	if (err)
		*has_scratch = false;
	return err;
}

static int remove_piece(struct object *scratch, struct va_block *block)
{
	struct piece *piece = container_of(block, struct piece, block);
	uint32_t done = 0;
	int err = piece->mapped ? kfd_unmap(piece->handle, &scratch->gpu->gpu_id, 1, &done) : 0;

	piece->mapped &= !done;
	if (!err && piece->handle)
		err = kfd_free(piece->handle);
	if (err)
		return err;

	clear_addresses(block->start, block->size);
	va_heap_free(pieces_of(scratch), block);
	free(piece);
	return 0;
}

static int fill_piece(const struct node *gpu, struct piece *piece)
{
	struct mapping mapping = { piece->block.start, piece->block.size, PROT_NONE, PLACE_OVER,
				   0 };
	struct kfd_buffer buffer = {
		.gpu_id = gpu->gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE | KFD_IOC_ALLOC_MEM_FLAGS_VRAM,
		.gpu_address = mapping.address,
		.size = mapping.size,
	};
	uint32_t done = 0;
	int err = kfd_alloc(&buffer);

	piece->handle = buffer.handle;
	mapping.offset = buffer.mmap_offset;
	if (!err)
		err = backend->map(&mapping, &gpu->drm);
	if (!err)
		err = sys_advise(mapping.address, mapping.size, MADV_DONTFORK);
	if (!err)
		err = kfd_map(piece->handle, &gpu->gpu_id, 1, &done);
	piece->mapped = done;
	return err;
}

OUT_OF_LINE int scratch_map(struct object *scratch, uint64_t address, uint64_t size)
{
	struct va_heap *pieces = pieces_of(scratch);
	struct piece *piece;
	int err;

	if (!pieces)
		return 0;
	if (!size || size > pieces->end - address || !is_aligned(address, page_size))
		return -ERR_NOT_MAPPABLE;

	piece = malloc(sizeof(*piece));
	if (!piece)
		return -ENOMEM;
	piece->block.start = address;
	piece->block.size = align_up(size, page_size);
	if (!va_heap_alloc_at(pieces, &piece->block)) {
		free(piece);
		return -EADDRINUSE;
	}

	err = fill_piece(scratch->gpu, piece);
	if (err)
		remove_piece(scratch, &piece->block);
	return err;
}

OUT_OF_LINE int scratch_unmap(struct object *scratch, uint64_t address)
{
	struct va_block *block;

	if (!pieces_of(scratch))
		return 0;
	block = va_heap_next(pieces_of(scratch), address);
	return block && block->start == address ? remove_piece(scratch, block)
						: -ERR_UNKNOWN_ADDRESS;
}

int scratch_destroy(struct fmm *fmm, struct object *scratch)
{
	const struct va_heap *pieces = pieces_of(scratch);
	uint32_t slot = scratch->gpu->slot;
	struct va_block *block;
	int err = 0;

	while (!err && pieces && (block = va_heap_next(pieces, 0)))
		err = remove_piece(scratch, block);
	if (!err)
		err = index_destroy(&fmm->index, scratch);
	if (!err)
		fmm->has_scratch[slot] = false;
	return err;
}
