// SPDX-License-Identifier: MIT
/*
 * IPC handles: 32 bytes that name a buffer to other processes. AMD's out-of-tree driver makes its
 * own. With any other, a handle is a ticket for a dma-buf that this process serves.
 */
#include <string.h>

#include "fmm/state.h"
#include "os/drm_buffer.h"
#include "os/thread.h"
#include "share/share.h"
#include "util/log.h"

enum ipc_aperture {
	IPC_COARSE = 1,
	IPC_FINE = 2,
	IPC_PRIVATE_VRAM = 3,
	IPC_TOKEN = 5,
};

/* Processes with other thunks read this too. */
struct driver_handle {
	uint32_t name[4];
	uint32_t aperture;
	uint32_t gpu_index; /* of a private aperture */
	uint32_t pages;	    /* ROCr borrows bits of this */
	uint32_t gpu_id;
};

union ipc_handle {
	struct driver_handle driver;
	struct share_ticket ticket;
};

_Static_assert(sizeof(union ipc_handle) == sizeof(HsaSharedMemoryHandle), "a wire format");
_Static_assert(offsetof(struct share_ticket, format) == offsetof(struct driver_handle, aperture) &&
		       offsetof(struct share_ticket, borrowed) ==
			       offsetof(struct driver_handle, pages),
	       "the two kinds are told apart, and ROCr treats them alike");

static enum ipc_aperture aperture_name(struct fmm *fmm, const struct aperture *aperture)
{
	if (aperture == &fmm->layout.tokens)
		return IPC_TOKEN;
	if (!aperture_has_cpu_addresses(aperture))
		return IPC_PRIVATE_VRAM;
	return aperture == &fmm->layout.reserved_fine ? IPC_FINE : IPC_COARSE;
}

/* @gpu, which may be NULL, matters only for private VRAM. */
static struct aperture *named_aperture(struct fmm *fmm, uint32_t name, const struct node *gpu)
{
	switch (name) {
	case IPC_COARSE:
		return fmm->layout.coarse;
	case IPC_FINE:
		return fmm->layout.fine;
	case IPC_PRIVATE_VRAM:
		return gpu ? layout_vram(&fmm->layout, gpu) : NULL;
	case IPC_TOKEN:
		return &fmm->layout.tokens;
	default:
		return NULL;
	}
}

static int export_by_driver(struct fmm *fmm, const struct object *obj, struct driver_handle *handle)
{
	const struct node_table *nodes = fmm_nodes(fmm);

	if (obj->range.size / page_size > UINT32_MAX)
		return -ERR_UNKNOWN_ADDRESS;

	/* The driver shares the whole buffer, so the importer must make room for all of it. */
	*handle = (struct driver_handle){
		.aperture = aperture_name(fmm, obj->range.aperture),
		.pages = obj->range.size / page_size,
		.gpu_id = obj->gpu->gpu_id,
	};
	for (uint32_t i = 0; handle->aperture == IPC_PRIVATE_VRAM && i < nodes->gpu_count; i++)
		if (nodes->gpus[i]->gpu_id == handle->gpu_id)
			handle->gpu_index = i;
	return kfd_export_ipc(obj->handle, handle->gpu_id, obj->flags.Value, handle->name);
}

/* Every holder of a buffer sees it at the same offset of the render node. */
static bool is_at_another_offset(const struct object *obj, int fd)
{
	const struct drm_gpu *gpu = &obj->gpu->drm;
	struct drm_buffer buffer;
	uint64_t offset;
	int err;

	if (!obj->mmap_offset || !gpu->handle || drm_buffer_import(gpu, fd, &buffer))
		return false;
	err = drm_buffer_mmap_offset(gpu, &buffer, &offset);
	drm_buffer_free(&buffer);
	return !err && offset != obj->mmap_offset;
}

/*
 * The driver finds a buffer to export by a number from one table for all processes. An import gets
 * the exporter's number, and each of the two frees it, so the second free can take it from a newer
 * buffer. Exporting that one then gives -ENOENT, or whichever buffer has the number by now.
 */
static int check_export(void *object, int fd, const struct share_details *details)
{
	const struct object *obj = object;
	uint64_t size;
	int err = sys_dmabuf_size(fd, &size);

	if (err)
		return err;
	return size > obj->range.size || is_at_another_offset(obj, fd) ? -ENOENT : 0;
}

static int explain_export(const struct object *obj, int err)
{
	void *address = (void *)obj->range.start;

	switch (err) {
	case -EPERM:
		log_error("cannot share %p: it is not VRAM or non-paged host memory", address);
		return -ENOTTY;
	case -ENOENT:
		log_error("cannot share %p: the driver has lost track of it", address);
		return -EIO;
	default:
		log_error("cannot share %p: %s", address, strerror(-err));
		return err;
	}
}

static int offer(struct fmm *fmm, struct object *obj)
{
	const struct share_details details = {
		.gpu_id = obj->gpu->gpu_id,
		.flags = obj->flags.Value,
		.aperture = aperture_name(fmm, obj->range.aperture),
	};
	int err;

	if (!kfd_has(KFD_EXPORT_DMABUF)) {
		log_error("sharing memory needs Linux 6.4, or AMD's out-of-tree driver");
		return -ENOTTY;
	}

	err = obj->internal ? -EPERM
			    : share_offer(obj->handle, &details, check_export, obj, &obj->share);
	return err ? explain_export(obj, err) : 0;
}

static int make_handle(struct fmm *fmm, struct object *obj, union ipc_handle *handle)
{
	if (!obj->share) {
		int err = export_by_driver(fmm, obj, &handle->driver);

		if (err != -ENOTTY)
			return err;
		err = offer(fmm, obj);
		if (err)
			return err;
	}
	handle->ticket = obj->share->ticket;
	return 0;
}

int fmm_export_ipc(struct fmm *fmm, const void *address, uint64_t size,
		   HsaSharedMemoryHandle handle)
{
	struct object *obj = index_acquire_buffer(&fmm->index, address, size);
	union ipc_handle made;
	int err;

	if (!obj)
		return -ERR_UNKNOWN_ADDRESS;
	err = obj->range.start == (uintptr_t)address ? make_handle(fmm, obj, &made)
						     : -ERR_UNKNOWN_ADDRESS;
	index_release(&fmm->index, obj);
	if (err)
		return err;

	if (made.ticket.format == SHARE_FORMAT)
		thread_keep_code_loaded();
	memcpy(handle, &made, sizeof(made));
	return 0;
}

static int set_owner(struct fmm *fmm, struct object *obj, uint32_t gpu_id)
{
	obj->gpu = node_find_gpu(fmm_nodes(fmm), gpu_id);
	if (!obj->gpu)
		return -ENODEV;
	obj->node_id = obj->gpu->id;
	return 0;
}

static struct aperture *driver_aperture(struct fmm *fmm, const struct driver_handle *handle)
{
	const struct node_table *nodes = fmm_nodes(fmm);
	uint32_t index = handle->gpu_index;

	/* With no GPU there is no aperture, and only the driver can say why the import fails. */
	if (!nodes->gpu_count)
		return &fmm->layout.tokens;
	return named_aperture(fmm, handle->aperture,
			      index < nodes->gpu_count ? nodes->gpus[index] : NULL);
}

static int import_by_driver(struct fmm *fmm, struct object *obj, const struct driver_handle *handle)
{
	struct aperture *aperture = driver_aperture(fmm, handle);
	struct kfd_buffer buffer = { .gpu_id = handle->gpu_id };
	int err;

	if (!aperture || !handle->pages)
		return -EBADMSG;
	err = range_hold(&obj->range, aperture, 0, handle->pages * page_size, 0);
	if (err)
		return err;

	buffer.gpu_address = object_gpu_address(obj);
	err = kfd_import_ipc(handle->name, &buffer, &obj->flags.Value);
	if (err)
		return err;
	obj->handle = buffer.handle;

	err = set_owner(fmm, obj, buffer.gpu_id);
	if (err || !buffer.mmap_offset || !aperture_has_cpu_addresses(aperture))
		return err;
	return object_map_to_cpu(obj, obj->range.size, true, buffer.mmap_offset);
}

/* The driver gives an import no offset in the render node, so the dma-buf itself is mapped. */
static int map_dmabuf(struct range *range, int fd)
{
	int err = range_map_pages(range, range->size, PROT_READ | PROT_WRITE, fd);

	/* The dma-buf of a buffer that GPUs may not write is open for reading only. */
	if (err == -EACCES)
		err = range_map_pages(range, range->size, PROT_READ, fd);
	return err ? err : sys_advise(range->start, range->size, MADV_DONTFORK);
}

struct import {
	struct fmm *fmm;
	struct object *obj;
};

/* On any GPU but its own, the driver would make a second buffer that must lie in host memory. */
static int import_fetched(void *context, int fd, const struct share_details *details)
{
	const struct import *import = context;
	struct kfd_buffer buffer = { .gpu_id = details->gpu_id };
	struct object *obj = import->obj;
	struct aperture *aperture;
	int err = set_owner(import->fmm, obj, details->gpu_id);

	if (!err)
		err = sys_dmabuf_size(fd, &buffer.size);
	if (err)
		return err;

	aperture = named_aperture(import->fmm, details->aperture, obj->gpu);
	err = aperture ? range_hold(&obj->range, aperture, 0, buffer.size, 0) : -EPROTO;
	if (err)
		return err;

	buffer.gpu_address = object_gpu_address(obj);
	err = kfd_import_dmabuf(fd, &buffer);
	obj->handle = buffer.handle;
	obj->flags.Value = details->flags;
	return err || !aperture_has_cpu_addresses(aperture) ? err : map_dmabuf(&obj->range, fd);
}

static const char *import_failure(int err)
{
	switch (err) {
	case -ENOTTY:
		return "the handle was made for another driver";
	case -ERR_NOT_OFFERED:
		return "it was freed, or its exporter has ended or is in another network namespace";
	case -ERR_OTHER_USER:
		return "its exporter is another user";
	case -ERR_NO_ANSWER:
		return "its exporter does not answer";
	case -EBADMSG:
		return "the bytes are no handle";
	case -ENODEV:
		return "this process cannot use the GPU that holds it";
	default:
		return strerror(-err);
	}
}

int fmm_import_ipc(struct fmm *fmm, const HsaSharedMemoryHandle handle, gpu_set gpus,
		   void **address, uint64_t *size)
{
	struct import import = { fmm, object_new(OBJECT_IPC) };
	union ipc_handle given;
	uint64_t imported_size;
	int err;

	if (!import.obj)
		return -ENOMEM;
	err = gpu_lists_init(&import.obj->gpus, fmm->roster, gpus);
	if (err)
		return index_publish(&fmm->index, import.obj, err, address);

	memcpy(&given, handle, sizeof(given));
	if (given.ticket.format != SHARE_FORMAT)
		err = import_by_driver(fmm, import.obj, &given.driver);
	else if (kfd_has(KFD_EXPORT_DMABUF))
		err = share_fetch(&given.ticket, import_fetched, &import);
	else
		err = -ENOTTY;

	imported_size = import.obj->range.size;
	err = index_publish(&fmm->index, import.obj, err, address);
	if (err)
		log_error("cannot import shared memory: %s", import_failure(err));
	else
		*size = imported_size;
	return err;
}
