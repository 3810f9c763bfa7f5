// SPDX-License-Identifier: MIT
#include "virtio/blob.h"

#include <string.h>

#include "util/finding.h"
#include "util/log.h"

void blobs_init(struct blobs *blobs, struct transport *transport)
{
	blobs->transport = transport;
	blobs->last_id = 1;
	table_init(&blobs->shared);
}

static int adopt(struct blobs *blobs, uint32_t id, uint64_t size, uint32_t flags, struct blob *blob)
{
	struct virtgpu_blob_args args = {
		.memory = VIRTGPU_MEMORY_HOST,
		.flags = flags,
		.size = align_up(size, blobs->transport->blob_alignment),
		.id = id,
	};
	int err = virtgpu_create_blob(blobs->transport->fd, &args);

	if (!err)
		*blob = (struct blob){ args.handle, args.resource };
	return err;
}

/* The only safe way to destroy an object is through a blob. This gives up at the first refusal. */
static void destroy_orphans(struct blobs *blobs)
{
	struct blob blob;

	while (blobs->orphan_count &&
	       !adopt(blobs, blobs->orphans[blobs->orphan_count - 1], 1, 0, &blob)) {
		blobs->orphan_count--;
		blob_close(blobs, &blob);
	}
}

uint32_t blob_new_id(struct blobs *blobs)
{
	destroy_orphans(blobs);
	/* An id is free again once its object is adopted, so the count may wrap. */
	if (++blobs->last_id == WIRE_AREA_BLOB)
		blobs->last_id++;
	return blobs->last_id;
}

void blob_abandon(struct blobs *blobs, uint32_t id)
{
	if (id && blobs->orphan_count < MAX_ORPHANS)
		blobs->orphans[blobs->orphan_count++] = id;
	destroy_orphans(blobs);
}

HSAKMT_STATUS blob_adopt(struct blobs *blobs, uint32_t id, uint64_t size, bool mappable,
			 struct blob *blob)
{
	int err = adopt(blobs, id, size, mappable ? VIRTGPU_BLOB_MAPPABLE : 0, blob);

	if (!err)
		return HSAKMT_STATUS_SUCCESS;

	log_error("cannot take hold of the host's object: %s", strerror(-err));
	/* Linux finds that the device's memory is full only after it has had the object destroyed.
	 */
	if (err != -ENOSPC)
		blob_abandon(blobs, id);
	return err == -EINVAL ? HSAKMT_STATUS_ERROR : status_of(err);
}

static uintptr_t holders(const struct blobs *blobs, uint32_t handle)
{
	return (uintptr_t)table_get(&blobs->shared, handle);
}

static void add_holder(struct blobs *blobs, uint32_t handle)
{
	uintptr_t count = holders(blobs, handle);

	(count ? table_replace : table_insert)(&blobs->shared, handle, handle + 1ULL,
					       (void *)(count + 1));
}

HSAKMT_STATUS blob_pin(struct blobs *blobs, uint64_t address, uint64_t size, struct blob *blob,
		       uint64_t *offset)
{
	struct virtgpu_blob_args args = {
		.memory = VIRTGPU_MEMORY_BOTH,
		.flags = WIRE_USERPTR_FLAG,
		.size = size,
		.id = blob_new_id(blobs),
		.userptr.address = address,
	};
	int result = table_reserve(&blobs->shared)
			     ? virtgpu_create_blob(blobs->transport->fd, &args)
			     : -ENOMEM;

	if (result == -EINVAL) {
		finding_report(FINDING_NO_USERPTR,
			       "boot a kernel that has AMD's userptr patches for virtio-gpu",
			       "this guest's kernel cannot register memory with the host");
		return HSAKMT_STATUS_NOT_SUPPORTED;
	}
	if (result < 0) {
		log_error("cannot pin %llu bytes at %p: %s", (unsigned long long)size,
			  (void *)address, strerror(-result));
		return status_of(result);
	}

	*blob = (struct blob){ args.handle, args.resource };
	*offset = result ? args.userptr.offset : 0;
	add_holder(blobs, blob->handle);
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS blob_import(struct blobs *blobs, int dmabuf, struct blob *blob)
{
	int fd = blobs->transport->fd;
	int err =
		table_reserve(&blobs->shared) ? virtgpu_import(fd, dmabuf, &blob->handle) : -ENOMEM;

	if (!err) {
		add_holder(blobs, blob->handle);
		err = virtgpu_resource_of(fd, blob->handle, &blob->resource);
		if (err)
			blob_close(blobs, blob);
	}
	if (err)
		log_error("cannot import descriptor %d: %s", dmabuf, strerror(-err));
	return status_of(err == -EBADF ? -EINVAL : err);
}

bool blob_is_shared(const struct blobs *blobs, const struct blob *blob)
{
	return holders(blobs, blob->handle) > 1;
}

HSAKMT_STATUS blob_close(struct blobs *blobs, struct blob *blob)
{
	uint32_t handle = blob->handle;
	uintptr_t count = holders(blobs, handle);
	int err = handle && count <= 1 ? virtgpu_close_handle(blobs->transport->fd, handle) : 0;

	if (err) {
		log_error("cannot let go of the host's object: %s", strerror(-err));
		return HSAKMT_STATUS_ERROR;
	}

	if (count > 1)
		table_replace(&blobs->shared, handle, handle + 1ULL, (void *)(count - 1));
	else if (count)
		table_remove(&blobs->shared, handle);
	*blob = (struct blob){ 0 };
	return HSAKMT_STATUS_SUCCESS;
}
