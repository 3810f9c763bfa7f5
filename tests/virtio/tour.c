// SPDX-License-Identifier: MIT
/* Each result has just the room that it needs, and is then used, so that a sanitizer can object. */
#include "tour.h"

#include <stdlib.h>
#include <string.h>

#define STEP(name) static HSAKMT_STATUS name(struct tour *tour)

#define SMALL_BYTES   4096
#define SCRATCH_BYTES (4 * TOUR_PAGE_BYTES)
#define USER_OFFSET   100
#define USER_BYTES    5000

/* AMD's guest has room for no more. */
#define MOST_CACHES 96

#define HOST_MEMORY \
	((HsaMemFlags){ .ui32 = { .NonPaged = 1, .HostAccess = 1, .ExecuteAccess = 1 } })

static uint32_t gpus[] = { TOUR_GPU };
static volatile uint64_t sink;

static void read_bytes(const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		sink += ((const uint8_t *)bytes)[i];
}

struct tour tour_begin(int dmabuf)
{
	static _Alignas(TOUR_PAGE_BYTES) char user[TOUR_PAGE_BYTES];

	return (struct tour){ .dmabuf = dmabuf, .user = user + USER_OFFSET };
}

STEP(open_kfd)
{
	return vhsaKmtOpenKFD();
}

STEP(close_kfd)
{
	return vhsaKmtCloseKFD();
}

STEP(get_version)
{
	HsaVersionInfo version;

	return vhsaKmtGetVersion(&version);
}

STEP(enable_runtime)
{
	return vhsaKmtRuntimeEnable(NULL, true);
}

STEP(disable_runtime)
{
	return vhsaKmtRuntimeDisable();
}

STEP(get_capabilities)
{
	HSAuint32 capabilities;

	return vhsaKmtGetRuntimeCapabilities(&capabilities);
}

STEP(get_xnack)
{
	HSAint32 enabled;

	return vhsaKmtGetXNACKMode(&enabled);
}

STEP(acquire)
{
	HsaSystemProperties system;

	return vhsaKmtAcquireSystemProperties(&system);
}

STEP(release)
{
	return vhsaKmtReleaseSystemProperties();
}

STEP(get_node)
{
	HSAKMT_STATUS status = vhsaKmtGetNodeProperties(TOUR_GPU, &tour->node);

	if (!status && !memchr(tour->node.AMDName, 0, sizeof(tour->node.AMDName)))
		abort();
	return status;
}

/* The last @count elements. */
#define LAST(array, count) ((array) + sizeof(array) / sizeof((array)[0]) - (count))

STEP(get_banks)
{
	static HsaMemoryProperties banks[1024];
	uint32_t count = tour->node.NumMemoryBanks;

	return vhsaKmtGetNodeMemoryProperties(TOUR_GPU, count, LAST(banks, count));
}

STEP(get_caches)
{
	static HsaCacheProperties caches[MOST_CACHES];
	uint32_t count = tour->node.NumCaches < MOST_CACHES ? tour->node.NumCaches : MOST_CACHES;

	return vhsaKmtGetNodeCacheProperties(TOUR_GPU, 0, count, LAST(caches, count));
}

STEP(get_links)
{
	static HsaIoLinkProperties links[2048];
	uint32_t count = tour->node.NumIOLinks;

	return vhsaKmtGetNodeIoLinkProperties(TOUR_GPU, count, LAST(links, count));
}

STEP(get_clocks)
{
	HsaClockCounters clocks;

	return vhsaKmtGetClockCounters(TOUR_GPU, &clocks);
}

STEP(get_tiling)
{
	uint32_t modes[32], macro_modes[16];
	HsaGpuTileConfig config = { .TileConfig = modes,
				    .MacroTileConfig = macro_modes,
				    .NumTileConfigs = 32,
				    .NumMacroTileConfigs = 16 };
	HSAKMT_STATUS status = vhsaKmtGetTileConfig(TOUR_GPU, &config);

	if (!status) {
		read_bytes(config.TileConfig, config.NumTileConfigs * sizeof(uint32_t));
		read_bytes(config.MacroTileConfig, config.NumMacroTileConfigs * sizeof(uint32_t));
	}
	return status;
}

STEP(get_device)
{
	return vhsaKmtGetAMDGPUDeviceHandle(TOUR_GPU, &tour->device);
}

STEP(get_gpu_info)
{
	struct amdgpu_gpu_info info;

	return vamdgpu_query_gpu_info(tour->device, &info) ? HSAKMT_STATUS_ERROR
							   : HSAKMT_STATUS_SUCCESS;
}

STEP(get_available)
{
	HSAuint64 bytes;

	return vhsaKmtAvailableMemory(TOUR_GPU, &bytes);
}

static HSAKMT_STATUS allocate(char **buffer, uint32_t node, uint64_t size, HsaMemFlags flags)
{
	HSAKMT_STATUS status = *buffer ? HSAKMT_STATUS_ERROR
				       : vhsaKmtAllocMemory(node, size, flags, (void **)buffer);

	if (!status && !flags.ui32.Scratch && flags.ui32.HostAccess)
		(*buffer)[0] = (*buffer)[size - 1] = 0;
	return status;
}

static HSAKMT_STATUS free_buffer(char **buffer)
{
	HSAKMT_STATUS status = vhsaKmtFreeMemory(*buffer, 0);

	if (!status)
		*buffer = NULL;
	return status;
}

STEP(allocate_ring)
{
	return allocate(&tour->ring, 0, TOUR_PAGE_BYTES, HOST_MEMORY);
}

STEP(allocate_pointers)
{
	return allocate(&tour->pointers, 0, SMALL_BYTES, HOST_MEMORY);
}

STEP(allocate_vram)
{
	return allocate(&tour->vram, TOUR_GPU, TOUR_PAGE_BYTES,
			(HsaMemFlags){ .ui32.NonPaged = 1 });
}

STEP(allocate_scratch)
{
	return allocate(&tour->scratch, TOUR_GPU, SCRATCH_BYTES,
			(HsaMemFlags){ .ui32 = { .Scratch = 1, .HostAccess = 1 } });
}

STEP(free_ring)
{
	return free_buffer(&tour->ring);
}

STEP(free_pointers)
{
	return free_buffer(&tour->pointers);
}

STEP(free_vram)
{
	return free_buffer(&tour->vram);
}

STEP(free_scratch)
{
	return free_buffer(&tour->scratch);
}

static HSAKMT_STATUS map(void *address, uint64_t size)
{
	HSAuint64 alternate;

	return vhsaKmtMapMemoryToGPU(address, size, &alternate);
}

static HSAKMT_STATUS map_to_gpu(void *address, uint64_t size)
{
	HSAuint64 alternate;

	return vhsaKmtMapMemoryToGPUNodes(address, size, &alternate, (HsaMemMapFlags){ 0 }, 1,
					  gpus);
}

STEP(map_ring)
{
	return map(tour->ring, TOUR_PAGE_BYTES);
}

STEP(map_pointers)
{
	return map(tour->pointers, SMALL_BYTES);
}

STEP(map_vram)
{
	return map_to_gpu(tour->vram, TOUR_PAGE_BYTES);
}

STEP(map_scratch)
{
	return map(tour->scratch, TOUR_PAGE_BYTES);
}

STEP(map_user)
{
	return map_to_gpu(tour->user, USER_BYTES);
}

STEP(unmap_vram)
{
	return vhsaKmtUnmapMemoryToGPU(tour->vram);
}

STEP(unmap_scratch)
{
	return vhsaKmtUnmapMemoryToGPU(tour->scratch);
}

STEP(unmap_user)
{
	return vhsaKmtUnmapMemoryToGPU(tour->user);
}

static HSAKMT_STATUS query(const void *pointer)
{
	HsaPointerInfo info;
	HSAKMT_STATUS status = vhsaKmtQueryPointerInfo(pointer, &info);

	if (!status)
		read_bytes(info.MappedNodes, info.NMappedNodes * sizeof(uint32_t));
	return status;
}

STEP(query_vram)
{
	return query(tour->vram);
}

STEP(register_user)
{
	HsaMemFlags flags = { .ui32.HostAccess = 1 };
	HSAKMT_STATUS status =
		tour->registered ? HSAKMT_STATUS_ERROR
				 : vhsaKmtRegisterMemoryWithFlags(tour->user, USER_BYTES, flags);

	tour->registered |= !status;
	return status;
}

STEP(deregister_user)
{
	HSAKMT_STATUS status = vhsaKmtDeregisterMemory(tour->user);

	tour->registered &= status != HSAKMT_STATUS_SUCCESS;
	return status;
}

STEP(import)
{
	HsaGraphicsResourceInfo info = { 0 };
	HSAKMT_STATUS status;
	/* AMD's guest reads twice the list. */
	uint32_t nodes[2] = { TOUR_GPU };

	if (tour->imported)
		return HSAKMT_STATUS_ERROR;
	status = vhsaKmtRegisterGraphicsHandleToNodes(tour->dmabuf, &info, 1, nodes);
	if (!status) {
		tour->imported = info.MemoryAddress;
		read_bytes(info.Metadata, info.MetadataSizeInBytes);
	}
	return status;
}

STEP(deregister_import)
{
	HSAKMT_STATUS status = vhsaKmtDeregisterMemory(tour->imported);

	if (!status)
		tour->imported = NULL;
	return status;
}

STEP(create_event)
{
	HsaEventDescriptor descriptor = { .EventType = HSA_EVENTTYPE_SIGNAL };
	HSAKMT_STATUS status = tour->event
				       ? HSAKMT_STATUS_ERROR
				       : vhsaKmtCreateEvent(&descriptor, true, false, &tour->event);

	if (!status)
		read_bytes(tour->event, sizeof(*tour->event));
	return status;
}

STEP(destroy_event)
{
	HSAKMT_STATUS status = vhsaKmtDestroyEvent(tour->event);

	if (!status)
		tour->event = NULL;
	return status;
}

STEP(set_event)
{
	return vhsaKmtSetEvent(tour->event);
}

STEP(reset_event)
{
	return vhsaKmtResetEvent(tour->event);
}

STEP(query_event)
{
	return vhsaKmtQueryEventState(tour->event);
}

STEP(wait_one)
{
	return vhsaKmtWaitOnEvent(tour->event, 0);
}

STEP(wait_one_aged)
{
	return vhsaKmtWaitOnEvent_Ext(tour->event, 0, &(uint64_t){ 1 });
}

STEP(wait_many)
{
	return vhsaKmtWaitOnMultipleEvents(&tour->event, 1, true, 0);
}

STEP(wait_many_aged)
{
	return vhsaKmtWaitOnMultipleEvents_Ext(&tour->event, 1, false, 0, &(uint64_t){ 1 });
}

STEP(set_trap_handler)
{
	return vhsaKmtSetTrapHandler(TOUR_GPU, tour->ring, SMALL_BYTES, tour->pointers,
				     SMALL_BYTES);
}

static HSAKMT_STATUS touch_queue(const HsaQueueResource *queue, HSAKMT_STATUS status)
{
	if (!status)
		read_bytes(queue->Queue_DoorBell, sizeof(uint64_t));
	return status;
}

STEP(create_sdma)
{
	HSAKMT_STATUS status;

	if (tour->sdma.QueueId)
		return HSAKMT_STATUS_ERROR;
	status = vhsaKmtCreateQueue(TOUR_GPU, HSA_QUEUE_SDMA, 100, HSA_QUEUE_PRIORITY_LOW,
				    tour->ring, TOUR_PAGE_BYTES, NULL, &tour->sdma);
	if (!status) {
		read_bytes(tour->sdma.Queue_write_ptr, sizeof(uint64_t));
		read_bytes(tour->sdma.Queue_read_ptr, sizeof(uint64_t));
	}
	return touch_queue(&tour->sdma, status);
}

STEP(create_aql)
{
	if (tour->aql.QueueId)
		return HSAKMT_STATUS_ERROR;
	tour->aql.QueueWptrValue = (uintptr_t)tour->pointers;
	tour->aql.QueueRptrValue = tour->aql.QueueWptrValue + sizeof(uint64_t);
	return touch_queue(&tour->aql,
			   vhsaKmtCreateQueueExt(TOUR_GPU, HSA_QUEUE_COMPUTE_AQL, 100,
						 HSA_QUEUE_PRIORITY_HIGH, 0, tour->ring,
						 TOUR_PAGE_BYTES, tour->event, &tour->aql));
}

static HSAKMT_STATUS destroy_queue(HsaQueueResource *queue)
{
	HSAKMT_STATUS status = vhsaKmtDestroyQueue(queue->QueueId);

	if (!status)
		*queue = (HsaQueueResource){ 0 };
	return status;
}

STEP(destroy_sdma)
{
	return destroy_queue(&tour->sdma);
}

STEP(destroy_aql)
{
	return destroy_queue(&tour->aql);
}

const struct step tour_steps[] = {
	{ "OpenKFD", STEP_ONCE, open_kfd },
	{ "GetVersion", STEP_REMEMBERED, get_version },
	{ "RuntimeEnable", STEP_ONCE, enable_runtime },
	{ "GetRuntimeCapabilities", STEP_REPEATABLE, get_capabilities },
	{ "GetXNACKMode", STEP_REMEMBERED, get_xnack },
	{ "AcquireSystemProperties", STEP_REMEMBERED, acquire },
	{ "GetNodeProperties", STEP_REMEMBERED, get_node },
	{ "GetNodeMemoryProperties", STEP_REMEMBERED, get_banks },
	{ "GetNodeCacheProperties", STEP_REMEMBERED, get_caches },
	{ "GetNodeIoLinkProperties", STEP_REMEMBERED, get_links },
	{ "GetClockCounters", STEP_REPEATABLE, get_clocks },
	{ "GetTileConfig", STEP_REMEMBERED, get_tiling },
	{ "GetAMDGPUDeviceHandle", STEP_REMEMBERED, get_device },
	{ "vamdgpu_query_gpu_info", STEP_REMEMBERED, get_gpu_info },
	{ "AvailableMemory", STEP_REPEATABLE, get_available },
	{ "AllocMemory ring", STEP_ONCE, allocate_ring },
	{ "AllocMemory pointers", STEP_ONCE, allocate_pointers },
	{ "AllocMemory VRAM", STEP_ONCE, allocate_vram },
	{ "AllocMemory scratch", STEP_ONCE, allocate_scratch },
	{ "MapMemoryToGPU ring", STEP_REPEATABLE, map_ring },
	{ "MapMemoryToGPU pointers", STEP_ONCE, map_pointers },
	{ "MapMemoryToGPU scratch", STEP_ONCE, map_scratch },
	{ "MapMemoryToGPUNodes VRAM", STEP_REPEATABLE, map_vram },
	{ "QueryPointerInfo", STEP_REMEMBERED, query_vram },
	{ "RegisterMemoryWithFlags", STEP_ONCE, register_user },
	{ "MapMemoryToGPUNodes registered", STEP_ONCE, map_user },
	{ "RegisterGraphicsHandleToNodes", STEP_ONCE, import },
	{ "CreateEvent", STEP_ONCE, create_event },
	{ "ResetEvent", STEP_REPEATABLE, reset_event },
	{ "SetEvent", STEP_REPEATABLE, set_event },
	{ "QueryEventState", STEP_REPEATABLE, query_event },
	{ "WaitOnEvent", STEP_REMEMBERED, wait_one },
	{ "WaitOnEvent_Ext", STEP_REMEMBERED, wait_one_aged },
	{ "WaitOnMultipleEvents", STEP_REMEMBERED, wait_many },
	{ "WaitOnMultipleEvents_Ext", STEP_REMEMBERED, wait_many_aged },
	{ "SetTrapHandler", STEP_REPEATABLE, set_trap_handler },
	{ "CreateQueue", STEP_ONCE, create_sdma },
	{ "CreateQueueExt", STEP_ONCE, create_aql },
	{ "DestroyQueue AQL", STEP_UNDOES, destroy_aql },
	{ "DestroyQueue SDMA", STEP_UNDOES, destroy_sdma },
	{ "DestroyEvent", STEP_UNDOES, destroy_event },
	{ "DeregisterMemory imported", STEP_UNDOES, deregister_import },
	{ "UnmapMemoryToGPU registered", STEP_UNDOES, unmap_user },
	{ "DeregisterMemory registered", STEP_UNDOES, deregister_user },
	{ "UnmapMemoryToGPU VRAM", STEP_UNDOES, unmap_vram },
	{ "UnmapMemoryToGPU scratch", STEP_UNDOES, unmap_scratch },
	{ "FreeMemory scratch", STEP_UNDOES, free_scratch },
	{ "FreeMemory VRAM", STEP_UNDOES, free_vram },
	{ "FreeMemory pointers", STEP_UNDOES, free_pointers },
	{ "FreeMemory ring", STEP_UNDOES, free_ring },
	{ "RuntimeDisable", STEP_UNDOES, disable_runtime },
	{ "ReleaseSystemProperties", STEP_UNDOES, release },
	{ "CloseKFD", STEP_ONCE, close_kfd },
};

const size_t tour_length = sizeof(tour_steps) / sizeof(tour_steps[0]);

const struct step *tour_step(const char *name)
{
	for (size_t i = 0; i < tour_length; i++)
		if (!strcmp(tour_steps[i].name, name))
			return &tour_steps[i];
	abort();
}
