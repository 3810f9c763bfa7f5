// SPDX-License-Identifier: MIT
/* The ioctls of Linux's virtio-gpu driver that a guest uses. libdrm's header lacks most of them. */
#pragma once

#include <libdrm/drm.h>
#include <stdint.h>

#include "virtio/wire.h"

#define VIRTGPU_DRIVER_NAME "virtio_gpu"

struct virtgpu_map_args {
	uint64_t offset;
	uint32_t handle, pad;
};

#define VIRTGPU_FENCE_IN  0x1
#define VIRTGPU_FENCE_OUT 0x2
#define VIRTGPU_ON_RING	  0x4

struct virtgpu_submit_args {
	uint32_t flags, size;
	uint64_t commands;
	uint64_t handles;
	uint32_t handle_count;
	int32_t fence;
	uint32_t ring;
	uint32_t syncobj_stride, in_syncobj_count, out_syncobj_count;
	uint64_t in_syncobjs, out_syncobjs;
};

enum virtgpu_parameter {
	VIRTGPU_HAS_3D = 1,
	VIRTGPU_HAS_CAPSET_FIX,
	VIRTGPU_HAS_BLOBS,
	VIRTGPU_HAS_HOST_VISIBLE,
	VIRTGPU_HAS_CROSS_DEVICE,
	VIRTGPU_HAS_CONTEXT_INIT,
	VIRTGPU_CAPSET_MASK,
	VIRTGPU_HAS_DEBUG_NAME,
	VIRTGPU_BLOB_ALIGNMENT,
};

struct virtgpu_parameter_args {
	uint64_t parameter;
	uint64_t value; /* the address of an int */
};

struct virtgpu_info_args {
	uint32_t handle, resource, size, blob_memory;
};

struct virtgpu_capset_args {
	uint32_t id, version;
	uint64_t address;
	uint32_t size, pad;
};

enum virtgpu_blob_memory {
	VIRTGPU_MEMORY_GUEST = 1,
	VIRTGPU_MEMORY_HOST,
	VIRTGPU_MEMORY_BOTH,
};

#define VIRTGPU_BLOB_MAPPABLE  0x1
#define VIRTGPU_BLOB_SHAREABLE 0x2

struct virtgpu_blob_args {
	uint32_t memory, flags;
	uint32_t handle, resource;
	uint64_t size;
	uint32_t pad, command_size;
	uint64_t command;
	uint64_t id;
	struct wire_userptr userptr; /* Linux reads hints here, so it is zero for any other blob */
};

enum virtgpu_setting {
	VIRTGPU_SET_CAPSET = 1,
	VIRTGPU_SET_RINGS,
	VIRTGPU_SET_POLLED_RINGS,
	VIRTGPU_SET_DEBUG_NAME,
};

struct virtgpu_context_setting {
	uint64_t setting, value;
};

struct virtgpu_context_args {
	uint32_t count, pad;
	uint64_t settings;
};

#define VIRTGPU_IOCTL(number, args) DRM_IOWR(DRM_COMMAND_BASE + (number), struct args)

#define VIRTGPU_IOCTL_MAP	    VIRTGPU_IOCTL(0x01, virtgpu_map_args)
#define VIRTGPU_IOCTL_EXECBUFFER    VIRTGPU_IOCTL(0x02, virtgpu_submit_args)
#define VIRTGPU_IOCTL_GETPARAM	    VIRTGPU_IOCTL(0x03, virtgpu_parameter_args)
#define VIRTGPU_IOCTL_RESOURCE_INFO VIRTGPU_IOCTL(0x05, virtgpu_info_args)
#define VIRTGPU_IOCTL_GET_CAPS	    VIRTGPU_IOCTL(0x09, virtgpu_capset_args)
#define VIRTGPU_IOCTL_CREATE_BLOB   VIRTGPU_IOCTL(0x0a, virtgpu_blob_args)
#define VIRTGPU_IOCTL_CONTEXT_INIT  VIRTGPU_IOCTL(0x0b, virtgpu_context_args)
