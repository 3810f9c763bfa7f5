// SPDX-License-Identifier: MIT
/* Buffers that the caller imports and places itself. */
#include <unistd.h>

#include "bench/bench.h"

#define SIZE	     (16 * PAGE)
#define MANY_BUFFERS 500

static HsaAMDGPUDeviceHandle device;
static void *tokens[MANY_BUFFERS + 1], *place;
static HsaMemoryObjectHandle handles[MANY_BUFFERS], newest;
static unsigned long handle_count;
static int spare_dmabuf;

static int new_dmabuf(void **token)
{
	const HsaMemFlags flags = { .ui32 = { .NonPaged = 1, .HostAccess = 1, .NoAddress = 1 } };
	HSAuint64 offset;
	int dmabuf;

	MUST(KMT(AllocMemory)(bench_gpu, SIZE, flags, token));
	MUST(KMT(ExportDMABufHandle)(*token, SIZE, &dmabuf, &offset));
	return dmabuf;
}

static HsaMemoryObjectHandle import(int dmabuf)
{
	const HsaHandleImportDesc description = { device, HSA_EXTERNAL_HANDLE_DMA_BUF,
						  .dmabuf_fd = dmabuf };
	HsaHandleImportResult result;

	MUST(KMT(HandleImport)(&description, &result, &(HsaHandleImportFlags){ { 0 } }));
	return result.buf_handle;
}

static void import_buffers(unsigned long count)
{
	MUST(KMT(GetAMDGPUDeviceHandle)(bench_gpu, &device));
	MUST(KMT(AllocMemory)(0, SIZE, (HsaMemFlags){ .ui32.OnlyAddress = 1 }, &place));
	for (; handle_count < bench_size(count); handle_count++) {
		int dmabuf = new_dmabuf(&tokens[handle_count]);

		handles[handle_count] = newest = import(dmabuf);
		close(dmabuf);
	}
	spare_dmabuf = new_dmabuf(&tokens[handle_count]);
}

static void free_buffers(void)
{
	close(spare_dmabuf);
	MUST(KMT(FreeMemory)(tokens[handle_count], SIZE));
	while (handle_count) {
		MUST(KMT(MemHandleFree)(handles[--handle_count]));
		MUST(KMT(FreeMemory)(tokens[handle_count], SIZE));
	}
	MUST(KMT(FreeMemory)(place, SIZE));
}

#define WITH_BUFFERS(count) .prepare = import_buffers, .finish = free_buffers, .parameter = (count)

static void import_and_free(void)
{
	MUST(KMT(MemHandleFree)(import(spare_dmabuf)));
}

static void place_and_remove(void)
{
	MUST(KMT(MemoryVaMap)(newest, 0, SIZE, (uintptr_t)place, HSA_MEMORY_ACCESS_RW, bench_gpu));
	MUST(KMT(MemoryVaUnmap)(newest, 0, SIZE, (uintptr_t)place, bench_gpu));
}

BENCH_ROWS({ "Import and free a handle", .step = import_and_free, WITH_BUFFERS(0) },
	   { "Import and free a handle; 500 live", .step = import_and_free,
	     WITH_BUFFERS(MANY_BUFFERS) },
	   { "Map and unmap a handle", .step = place_and_remove, WITH_BUFFERS(1) },
	   { "Map and unmap a handle; 500 live", .step = place_and_remove,
	     WITH_BUFFERS(MANY_BUFFERS) })

STEP("Import a handle, map it on the CPU and free it", WITH_BUFFERS(0))
{
	HsaMemoryObjectHandle handle = import(spare_dmabuf);
	void *address;

	MUST(KMT(MemoryCpuMap)(handle, &address));
	MUST(KMT(MemHandleFreePreserveMetadata)(handle));
}

STEP("Export a handle", WITH_BUFFERS(1))
{
	const HsaHandleExportDesc description = { device, HSA_EXTERNAL_HANDLE_DMA_BUF, newest,
						  SIZE };
	HsaMemoryExportResult result;

	MUST(KMT(HandleExport)(&description, &result, &(HsaHandleExportFlags){ { 0 } }));
	close(result.dmabuf_fd);
}

STEP("Get a handle's offset for mmap", WITH_BUFFERS(1), .parallel = true)
{
	HSAuint64 offset;

	MUST(KMT(MemoryGetCpuAddr)(device, newest, &offset));
}

STEP("Get the descriptor of libdrm's device", WITH_BUFFERS(0), .parallel = true)
{
	int fd;

	MUST(KMT(GetAmdGPUDeviceFd)(device, &fd));
}

UNTIMED("AMD's 7.0 lacks them, and they only pass one ioctl on or give NOT_SUPPORTED",
	"AisReadWriteFile SetSigbusDelay SetPersistingCacheSize ImportExternalSemaphore "
	"DestroyExternalSemaphore QueueSignalExternalSemaphore QueueWaitExternalSemaphore")
