// SPDX-License-Identifier: MIT
#include "fmm/locate.h"

#include "fmm/object.h"

int fmm_locate(struct fmm *fmm, const void *address, uint64_t size, uint64_t *handle,
	       uint64_t *offset)
{
	const struct object_key key = { MATCH_WITHIN, .address = (uintptr_t)address };
	struct object *obj = object_acquire(fmm, key);
	bool fits;

	if (!obj)
		return -ENOENT;
	*handle = obj->handles[0];
	*offset = key.address - obj->range.start;
	fits = *handle && size <= obj->range.size - *offset;
	object_release(obj);
	return fits ? 0 : -ENOENT;
}
