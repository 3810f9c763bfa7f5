// SPDX-License-Identifier: MIT
/*
 * What a guest and its host say to each other: the format of ROCm 7.0, byte for byte. It has no
 * working version field. Both sides have the same byte order and 64-bit pointers.
 */
#pragma once

#include <amdgpu.h>
#include <stddef.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"

/*
 * The patches that carry this protocol are unmerged, and later versions change all that this block
 * defines. docs/virtio.md lists the known values.
 */

#define WIRE_CAPSET 8

/* A blob of the program's own pages: its flag, and what follows Linux's arguments. */
#define WIRE_USERPTR_FLAG 0x8
struct wire_userptr {
	uint64_t address;
	int64_t offset; /* out, if the ioctl returns 1: the place in a blob that had these pages */
};

/* The room that a memory request has for its arguments. */
#define WIRE_MEMORY_ARGUMENT_BYTES 48

/* How much of HsaNodeProperties travels. */
#define WIRE_NODE_BYTES 368

/* The context */

#define WIRE_CONTEXT_TYPE 1
#define WIRE_RINGS	  64

struct wire_capset {
	uint32_t wire_version; /* no host sets it */
	uint32_t kfd_major, kfd_minor, kfd_patch;
	uint32_t context_type;
	uint32_t pad;
};

/* The blob with this id is the memory in which the host replies. It starts with a wire_area. */
#define WIRE_AREA_BLOB 0

struct wire_area {
	uint32_t last_serial;
	uint32_t replies_offset;
	uint32_t unused[2];
};

/* Sizes of requests, and offsets of replies, are multiples of this. */
#define WIRE_ALIGNMENT 8

enum wire_command {
	WIRE_NOTHING = 1, /* has no reply */
	WIRE_QUERY,
	WIRE_EVENT,
	WIRE_MEMORY,
	WIRE_QUEUE,
	WIRE_IMPORT,
};

struct wire_request {
	uint32_t command;
	uint32_t size;
	uint32_t serial;
	uint32_t reply_offset;
};

struct wire_reply {
	uint32_t size;	/* the guest puts the room here, and the host what it has used */
	int32_t result; /* a status, or -errno */
};

/* Queries */

enum wire_query_type {
	WIRE_GPU_INFO,
	WIRE_OPEN,
	WIRE_VERSION,
	WIRE_RELEASE,
	WIRE_ACQUIRE,
	WIRE_NODE,
	WIRE_XNACK,
	WIRE_RUNTIME_ENABLE,
	WIRE_RUNTIME_DISABLE,
	WIRE_BANKS,
	WIRE_CACHES,
	WIRE_LINKS,
	WIRE_CLOCKS,
	WIRE_POINTER,
	WIRE_TILING,
	WIRE_RUNTIME_CAPABILITIES = 16,
};

struct wire_query {
	struct wire_request header;
	uint32_t unused[8];
	uint32_t type;
	uint32_t pad;
	union {
		uint64_t zeros[9];
		uint64_t heap; /* of WIRE_OPEN: a host may refuse a guest whose heap is too high */
		uint64_t pointer;
		uint32_t node;
		struct {
			uint8_t pad[3];
			uint8_t setup_ttmp;
		} runtime;
		struct {
			uint32_t node, count;
		} list; /* of banks or links */
		struct {
			uint32_t node, processor, count;
		} caches;
		struct {
			HsaGpuTileConfig config;
			uint32_t node;
		} tiling;
	};
};

/* After it come the banks, caches, links or mapped nodes; or both tables of tiling modes. */
struct wire_query_reply {
	struct wire_reply header;
	union {
		struct amdgpu_gpu_info gpu_info;
		struct {
			uint64_t start, size;
		} window;
		HsaVersionInfo version;
		HsaSystemProperties system;
		uint8_t node[WIRE_NODE_BYTES];
		int32_t xnack;
		HsaClockCounters clocks;
		HsaPointerInfo pointer;
		HsaGpuTileConfig tiling;
		uint32_t capabilities;
	};
};

/*
 * A request that makes an object names a fresh blob id. The guest adopts the object by creating
 * that blob, and destroys it by closing the blob's handle. So the protocol's requests to free and
 * destroy are never sent, and are left out here.
 */

/* Events */

enum wire_event_type {
	WIRE_EVENT_CREATE,
	WIRE_EVENT_SET = 2,
	WIRE_EVENT_RESET,
	WIRE_EVENT_QUERY,
	WIRE_TRAP_HANDLER = 6,
};

struct wire_event {
	struct wire_request header;
	union {
		uint64_t zeros[8];
		uint64_t handle;
		struct {
			HsaEventDescriptor descriptor;
			uint8_t manual_reset, signalled;
		} create;
		struct {
			uint64_t handler, handler_size, buffer, buffer_size;
			uint32_t node;
		} trap;
	};
	uint32_t type;
	uint32_t unused;
	uint64_t blob_id;
	uint32_t resource;
	uint32_t pad;
};

struct wire_event_reply {
	struct wire_reply header;
	HsaEvent event;
	uint64_t handle;
	uint64_t unused[2];
};

/* Memory. Every address is the host's, which for all but registered memory is the guest's too. */

enum wire_memory_type {
	WIRE_ALLOCATE,
	WIRE_MAP_TO_NODES, /* the nodes follow the request */
	WIRE_UNMAP = 3,
	WIRE_AVAILABLE,
	WIRE_MAP,
	WIRE_REGISTER,
	WIRE_DEREGISTER,
	WIRE_LOCATE, /* asks where the host sees a blob of the guest's pages */
};

struct wire_memory {
	struct wire_request header;
	union {
		uint64_t zeros[WIRE_MEMORY_ARGUMENT_BYTES / 8];
		uint64_t address;
		uint32_t node;
		struct {
			uint32_t node, flags;
			uint64_t size, address;
		} allocate;
		struct {
			uint64_t address, size, unused;
			uint32_t flags, pad;
			uint64_t count;
		} map_to_nodes;
		struct {
			uint64_t address, size;
			uint8_t makes_blob; /* for a piece of scratch memory */
		} map;
		struct {
			uint64_t address, size;
			uint32_t flags;
		} registration;
	};
	uint64_t blob_id;
	uint32_t type;
	uint32_t resource;
};

struct wire_memory_reply {
	struct wire_reply header;
	union {
		uint64_t address;
		uint64_t available;
	};
	uint64_t unused;
};

/* Queues */

#define WIRE_QUEUE_CREATE   0
#define WIRE_ANY_ENGINE	    UINT32_MAX /* selects hsaKmtCreateQueue() */
#define WIRE_DOORBELL_BYTES 8192

/* The format has no member for HsaQueueResource.ErrorReason. If there is one, it follows. */
struct wire_queue {
	struct wire_request header;
	uint32_t node, queue_type, percentage, pad;
	int64_t priority;
	uint32_t unused, engine;
	uint64_t ring, ring_size;
	uint64_t event; /* the host's handle */
	uint64_t unused_pointer;
	uint64_t write_pointer, read_pointer;
	uint64_t blob_id;
	uint64_t pointers_blob_id;  /* for the page of pointers that the host makes, unless AQL */
	uint64_t doorbell_blob_id;  /* 0 if the guest has the node's doorbells already */
	uint32_t pointers_resource; /* the buffer of an AQL queue's pointers */
	uint32_t type;
	uint32_t ring_resource;
	uint32_t end_pad;
};

struct wire_queue_reply {
	struct wire_reply header;
	HsaQueueResource resource; /* as the host has it */
	uint64_t doorbell, doorbell_offset;
	uint64_t write_offset, read_offset;
	uint64_t pointers_page;
	uint64_t unused;
};

/* Imports of dma-bufs. The nodes follow the request, and the metadata the reply. */

#define WIRE_IMPORT_TO_NODES 0

struct wire_import {
	struct wire_request header;
	uint64_t handle;
	uint64_t count;
	uint32_t resource, pad;
	uint32_t type, end_pad;
};

struct wire_import_reply {
	struct wire_reply header;
	uint64_t address, size, unused;
	uint32_t metadata_size, node;
};

#define WIRE_ASSERT_SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " has changed")
#define WIRE_ASSERT_MESSAGES(name, request_bytes, type_offset, reply_bytes)                      \
	WIRE_ASSERT_SIZE(struct name, request_bytes);                                            \
	_Static_assert(offsetof(struct name, type) == (type_offset), #name "'s type has moved"); \
	WIRE_ASSERT_SIZE(struct name##_reply, reply_bytes)

WIRE_ASSERT_MESSAGES(wire_query, 128, 48, 424);
WIRE_ASSERT_MESSAGES(wire_event, 104, 80, 80);
WIRE_ASSERT_MESSAGES(wire_memory, 80, 72, 24);
WIRE_ASSERT_MESSAGES(wire_queue, 136, 124, 96);
WIRE_ASSERT_MESSAGES(wire_import, 48, 40, 40);

/* The public structures that travel as they are. */
WIRE_ASSERT_SIZE(HsaVersionInfo, 8);
WIRE_ASSERT_SIZE(HsaSystemProperties, 16);
WIRE_ASSERT_SIZE(HsaMemoryProperties, 32);
WIRE_ASSERT_SIZE(HsaCacheProperties, 1056);
WIRE_ASSERT_SIZE(HsaIoLinkProperties, 52);
WIRE_ASSERT_SIZE(HsaClockCounters, 32);
WIRE_ASSERT_SIZE(HsaPointerInfo, 68);
WIRE_ASSERT_SIZE(HsaGpuTileConfig, 64);
WIRE_ASSERT_SIZE(HsaEventDescriptor, 24);
WIRE_ASSERT_SIZE(HsaEvent, 48);
WIRE_ASSERT_SIZE(HsaQueueResource, 40);
_Static_assert(offsetof(HsaNodeProperties, FamilyID) + sizeof(uint32_t) == WIRE_NODE_BYTES,
	       "HsaNodeProperties may grow only at its end");

/* Initialises the header of the request @variable, which has no payload. */
#define WIRE_HEADER(kind, variable) .header = { .command = (kind), .size = sizeof(variable) }
