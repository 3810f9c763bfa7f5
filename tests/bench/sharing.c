// SPDX-License-Identifier: MIT
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.h"

#define MAX_SHARED 10000
#define REPEATS	   1000

/* Shares no factor with the numbers of buffers, so each gets its turn, in no helpful order. */
#define STRIDE 7919

static HsaSharedMemoryHandle handles[MAX_SHARED];
static unsigned long handle_count, turn;
static void *buffer;
static int dmabuf;

static void *new_buffer(void)
{
	const HsaMemFlags vram = { .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } };
	void *address;

	MUST(KMT(AllocMemory)(bench_gpu, PAGE, vram, &address));
	return address;
}

static void export_dmabuf(void)
{
	uint64_t offset;

	MUST(KMT(ExportDMABufHandle)(buffer, PAGE, &dmabuf, &offset));
}

static void make_dmabuf(unsigned long unused)
{
	buffer = new_buffer();
	export_dmabuf();
}

static void drop_dmabuf(void)
{
	close(dmabuf);
	MUST(KMT(FreeMemory)(buffer, PAGE));
}

#define WITH_DMABUF .prepare = make_dmabuf, .finish = drop_dmabuf

STEP("Export a dma-buf", WITH_DMABUF)
{
	close(dmabuf);
	export_dmabuf();
}

STEP("Import and release a dma-buf", WITH_DMABUF, .parallel = true)
{
	HsaGraphicsResourceInfo info = { 0 };

	MUST(KMT(RegisterGraphicsHandleToNodes)(dmabuf, &info, 1, &bench_gpu));
	MUST(KMT(DeregisterMemory)(info.MemoryAddress));
}

STEP("Import, map, unmap and release a dma-buf", WITH_DMABUF)
{
	HsaGraphicsResourceInfo info = { 0 };

	MUST(KMT(RegisterGraphicsHandleToNodes)(dmabuf, &info, 1, &bench_gpu));
	MUST(KMT(MapMemoryToGPU)(info.MemoryAddress, PAGE, NULL));
	MUST(KMT(UnmapGraphicHandle)(bench_gpu, (uintptr_t)info.MemoryAddress, PAGE));
	MUST(KMT(DeregisterMemory)(info.MemoryAddress));
}

STEP("Import and release a dma-buf, without an address", WITH_DMABUF)
{
	HsaGraphicsResourceInfo info = { 0 };

	MUST(KMT(RegisterGraphicsHandleToNodesExt)(dmabuf, &info, 0, NULL,
						   (HSA_REGISTER_MEM_FLAGS){ 0 }));
	MUST(KMT(DeregisterMemory)(info.MemoryAddress));
}

static void share_buffers(unsigned long count)
{
	for (unsigned long i = 0; i < count; i++) {
		buffer = new_buffer();
		MUST(KMT(ShareMemory)(buffer, PAGE, &handles[i]));
	}
}

static void share_again(void)
{
	MUST(KMT(ShareMemory)(buffer, PAGE, handles));
}

static void share_and_free(void)
{
	share_buffers(1);
	MUST(KMT(FreeMemory)(buffer, PAGE));
}

static void time_sharing_again(unsigned long unused)
{
	bench_open();
	share_buffers(1);
	bench_repeat(share_again);
}

static void time_sharing(unsigned long others)
{
	bench_open();
	share_buffers(bench_size(others));
	bench_repeat(share_and_free);
}

/* Returns a channel to the exporter, which ends when that closes. */
static int start_exporter(unsigned long count)
{
	ssize_t size;
	int ends[2];
	char byte;

	handle_count = bench_size(count);
	size = handle_count * sizeof(*handles);
	bench_expect(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "a channel");
	if (!fork()) {
		close(ends[0]);
		bench_open();
		share_buffers(handle_count);
		bench_expect(send(ends[1], handles, size, 0) == size, "sending the handles");
		_exit(recv(ends[1], &byte, 1, 0));
	}
	close(ends[1]);
	bench_expect(recv(ends[0], handles, size, MSG_WAITALL) == size, "an exporter");
	bench_open();
	return ends[0];
}

/* Its exit must not disturb the next row. */
static void stop_exporter(int channel)
{
	close(channel);
	wait(NULL);
}

static const HsaSharedMemoryHandle *next_handle(void)
{
	return &handles[turn++ * STRIDE % handle_count];
}

static void import_and_release(void)
{
	uint64_t size;
	void *address;

	MUST(KMT(RegisterSharedHandleToNodes)(next_handle(), &address, &size, 1, &bench_gpu));
	MUST(KMT(DeregisterMemory)(address));
}

static void time_import(unsigned long count)
{
	int exporter = start_exporter(count);
	unsigned long repeats = bench_repeats(REPEATS);
	uint64_t size;

	/* The simulator's first import from a process costs it more, which would flatter the ratio.
	 */
	MUST(KMT(RegisterSharedHandle)(&handles[handle_count - 1], &buffer, &size));
	handle_count--;

	bench_start();
	for (unsigned long i = 0; i < repeats; i++)
		import_and_release();
	bench_stop(repeats);
	stop_exporter(exporter);
}

static void time_import_of_all(unsigned long count)
{
	int exporter = start_exporter(count);
	unsigned long imports = bench_repeats(handle_count);
	uint64_t size;

	bench_start();
	for (unsigned long i = 0; i < imports; i++)
		MUST(KMT(RegisterSharedHandle)(next_handle(), &buffer, &size));
	bench_stop(imports);
	stop_exporter(exporter);
}

#define MAINLINE    .machine = "gfx90a", .waits = true, .alone = true
#define OUT_OF_TREE .machine = "gfx90a", .waits = true, .driver = "dkms"

#define ON_BOTH_DRIVERS(name, function, count)                                             \
	{ name "; mainline", MAINLINE, .run = (function), .parameter = (count) },          \
	{                                                                                  \
		name "; out-of-tree", OUT_OF_TREE, .run = (function), .parameter = (count) \
	}

BENCH_ROWS(ON_BOTH_DRIVERS("Share a buffer again", time_sharing_again, 0),
	   ON_BOTH_DRIVERS("Allocate, share and free the only shared buffer", time_sharing, 0),
	   ON_BOTH_DRIVERS("Allocate, share and free; 10 shared", time_sharing, 10),
	   ON_BOTH_DRIVERS("Allocate, share and free; 10,000 shared", time_sharing, MAX_SHARED),
	   ON_BOTH_DRIVERS("Import and release a handle; 10 shared", time_import, 10),
	   ON_BOTH_DRIVERS("Import and release a handle; 10,000 shared", time_import, MAX_SHARED),
	   ON_BOTH_DRIVERS("Import and keep 100 handles, each", time_import_of_all, 100),
	   ON_BOTH_DRIVERS("Import and keep 10,000 handles, each", time_import_of_all, MAX_SHARED))

UNTIMED("they only say that AMD has retired them", "MapGraphicHandle ProcessVMRead ProcessVMWrite")
