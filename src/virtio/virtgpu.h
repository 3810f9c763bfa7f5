// SPDX-License-Identifier: MIT
/* The system calls that only a guest makes. Functions return 0 or -errno unless they say more. */
#pragma once

#include "os/clock.h"
#include "os/sys.h"
#include "virtio/virtgpu_ioctl.h"

/*
 * Returns a descriptor of a render node that has a context of the host's, or -errno. It reports as
 * a finding why there is none.
 */
int virtgpu_connect(void);

/* What the size of a blob must be a multiple of. */
uint64_t virtgpu_blob_alignment(int fd);

/* Returns the ioctl's result, which only a blob of the program's pages can make positive. */
int virtgpu_create_blob(int fd, struct virtgpu_blob_args *args);
int virtgpu_import(int fd, int dmabuf, uint32_t *handle);
int virtgpu_resource_of(int fd, uint32_t handle, uint32_t *resource);
int virtgpu_map(int fd, uint32_t handle, struct mapping *mapping);
int virtgpu_close_handle(int fd, uint32_t handle);

/* Unless @fence is NULL, it gets a descriptor that becomes readable once the host is done. */
int virtgpu_submit(int fd, const void *requests, uint32_t size, int *fence);

/* Sleeps until @fence is signalled, or for at most @milliseconds. @fence may be -1. */
void virtgpu_await(int fence, int milliseconds);

uint64_t virtgpu_heap_address(void);
