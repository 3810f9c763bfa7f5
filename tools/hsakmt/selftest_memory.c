// SPDX-License-Identifier: MIT
/* The self-test's checks of each kind of memory. */
#include <inttypes.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <unistd.h>

#include "selftest.h"

#define MOST_VISIBLE_VRAM (1 << 20) /* the CPU reads it very slowly */
#define MANY_BUFFERS	  24

#define AFTER(what, name) label_format(what " %s", name).text

/* The CPU's writes to VRAM wait in the GPU until a write to the MMIO page drains them. */
static void drain_writes(const struct trial *trial, struct area area)
{
	const HsaMemoryProperties *mmio = node_bank(trial->gpu, HSA_HEAPTYPE_MMIO_REMAP);

	if (!trial_goes_on(trial))
		return;
	atomic_thread_fence(memory_order_seq_cst);
	if (mmio)
		*(volatile uint32_t *)(uintptr_t)mmio->VirtualBaseAddress = 1;
	atomic_thread_fence(memory_order_seq_cst);
	(void)((volatile char *)area.memory)[area.size - 1];
}

void exercise(struct trial *trial, struct area area, const char *name)
{
	const struct area stage = trial_stage(trial, area.size);

	if (area.visible) {
		trial_write(trial, area);
		drain_writes(trial, area);
		trial_verify(trial, area, AFTER("the CPU wrote to", name));
	}
	trial_store(trial, area);
	trial_verify(trial, area, AFTER("a copy to and from", name));
	if (!kernel_obstacle(trial->gpu)) {
		trial_compute(trial, stage, area);
		trial_read(trial, stage, AFTER("a kernel read", name));
		trial_compute(trial, area, stage);
		trial_verify(trial, area, AFTER("a kernel wrote to", name));
	}
	if (area.visible)
		trial_read(trial, area, AFTER("the CPU read", name));
}

static void try_kind(struct trial *trial, uint32_t node, uint64_t size, HsaMemFlags flags,
		     const char *name)
{
	const struct area area = trial_allocate(trial, node, size, flags);

	/* The driver does not promise to clear VRAM. */
	if (area.visible && (node != trial->gpu->id || !flags.ui32.NonPaged))
		trial_read(trial, area, AFTER("allocating", name));
	exercise(trial, area, name);
}

void check_system_memory(struct trial *trial, struct round round)
{
	const HsaIoLinkProperties *link = node_nearest_cpu(trial->system, trial->gpu);
	const uint32_t cpu = link ? link->NodeTo : 0;
	const uint64_t size = round.size;

	try_kind(trial, cpu, size, MEMORY(.HostAccess = 1), "paged memory");
	try_kind(trial, cpu, size, MEMORY(.HostAccess = 1, .CoarseGrain = 1),
		 "coarse-grained memory");
	try_kind(trial, cpu, size,
		 MEMORY(.HostAccess = 1, .NonPaged = 1, .GTTAccess = cpu == trial->gpu->id),
		 "pinned memory");
	try_kind(trial, cpu, size, CODE_MEMORY, "uncached, executable memory");
}

static void need_vram(struct trial *trial)
{
	if (!node_vram(trial->gpu) || trial->gpu->props.NumCPUCores)
		trial_stop(trial, SKIPPED, "it has no VRAM of its own");
}

void check_vram(struct trial *trial, struct round round)
{
	const uint32_t node = trial->gpu->id;

	need_vram(trial);
	try_kind(trial, node, round.size, VIDEO_MEMORY, "VRAM");
	try_kind(trial, node, round.size, MEMORY(.NonPaged = 1), "fine-grained VRAM");
	try_kind(trial, node, round.size, MEMORY(.NonPaged = 1, .Uncached = 1), "uncached VRAM");
}

void check_visible_vram(struct trial *trial, struct round round)
{
	if (!node_bank(trial->gpu, HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC))
		trial_stop(trial, SKIPPED, "the CPU cannot reach its VRAM");
	try_kind(trial, trial->gpu->id, MIN(round.size, MOST_VISIBLE_VRAM),
		 MEMORY(.NonPaged = 1, .CoarseGrain = 1, .HostAccess = 1), "visible VRAM");
}

void check_scratch(struct trial *trial, struct round round)
{
	try_kind(trial, trial->gpu->id, round.size, MEMORY(.Scratch = 1, .HostAccess = 1),
		 "scratch memory");
}

static void check_query(struct trial *trial, struct area area)
{
	HsaPointerInfo info;

	if (TRY(trial, hsaKmtQueryPointerInfo(area_part(area, area.size - 1, 1).memory, &info),
		"find a buffer by its last byte") &&
	    (info.Type != HSA_POINTER_ALLOCATED || info.GPUAddress != area.address ||
	     info.SizeInBytes != area.size || info.UserData != trial))
		trial_stop(trial, FAILED,
			   "has a buffer of %" PRIu64 " bytes at %#" PRIx64
			   ", which a query gives as %" PRIu64 " bytes of type %d at %#" PRIx64,
			   area.size, area.address, (uint64_t)info.SizeInBytes, info.Type,
			   (uint64_t)info.GPUAddress);
}

/* All are written before any is read, which shows any two that overlap. */
void check_pointers(struct trial *trial, struct round round)
{
	const uint64_t page = page_bytes();
	const bool has_vram = node_vram(trial->gpu) && !trial->gpu->props.NumCPUCores;
	struct area areas[MANY_BUFFERS];

	for (uint32_t i = 0; i < MANY_BUFFERS; i++) {
		const uint64_t alignment = page << (round.number + i) % 11;

		areas[i] = trial_allocate_aligned(
			trial, trial->gpu->id, page * (1 + (round.number + i) % 5), alignment,
			has_vram && i % 2 ? VIDEO_MEMORY : STAGING_MEMORY);
		if ((uintptr_t)areas[i].memory % alignment)
			trial_stop(trial, FAILED, "got %p for an alignment of %#" PRIx64,
				   areas[i].memory, alignment);
		trial_store(trial, areas[i]);
	}
	for (uint32_t i = 0; i < MANY_BUFFERS; i++) {
		trial_verify(trial, areas[i], "writes to other buffers");
		check_query(trial, areas[i]);
	}
}

/* The ranges overlap, and start and end within pages. What lies around them must not change. */
void check_registration(struct trial *trial, struct round round)
{
	const uint64_t page = page_bytes();
	const uint64_t offset = sizeof(uint32_t) * (1 + round.number * 61 % 1000);
	const struct area pages = trial_pages(trial, round.size + 3 * page);
	/* Where all GPUs share the CPU's node, only the plain call exists. */
	const bool coarse = trial->system->nodes[0].props.KFDGpuID;
	struct area first, second;

	trial_write(trial, pages);
	first = trial_register(trial, area_part(pages, offset, round.size + 100),
			       MEMORY(.CoarseGrain = 1));
	trial_verify(trial, first, "a registration");
	second = trial_register(trial, area_part(pages, page + offset, round.size),
				MEMORY(.HostAccess = 1, .CoarseGrain = coarse));
	exercise(trial, first, "registered memory");
	trial_verify(trial, second, "writes to an overlapping registration");
	exercise(trial, second, "fine-grained registered memory");
	trial_read(trial, pages, "writes to parts of some pages");
}

static void set_attribute(struct trial *trial, struct area area, uint32_t type, uint32_t node,
			  const char *step)
{
	HSA_SVM_ATTRIBUTE attribute = { type, node };

	(void)TRY(trial, hsaKmtSVMSetAttr(area.memory, area.size, 1, &attribute), step);
}

void check_svm(struct trial *trial, struct round round)
{
	const uint32_t node = trial->gpu->id;
	const struct area pages = trial_pages(trial, round.size);
	HSA_SVM_ATTRIBUTE access = { HSA_SVM_ATTR_ACCESS, node };

	if (!trial->gpu->props.Capability.ui32.SVMAPISupported)
		trial_stop(trial, SKIPPED, "the driver offers no shared virtual memory");
	trial_write(trial, pages);
	set_attribute(trial, pages, HSA_SVM_ATTR_ACCESS, node, "get access to managed memory");
	if (TRY(trial, hsaKmtSVMGetAttr(pages.memory, pages.size, 1, &access),
		"ask about managed memory") &&
	    access.type != HSA_SVM_ATTR_ACCESS)
		trial_stop(trial, FAILED, "was given access to managed memory, but has none");
	trial_verify(trial, pages, "getting access to managed memory");

	set_attribute(trial, pages, HSA_SVM_ATTR_PREFETCH_LOC, node, "migrate managed memory");
	trial_verify(trial, pages, "a migration to the GPU");
	trial_store(trial, pages);
	trial_read(trial, pages, "a migration back to the CPU");
	exercise(trial, pages, "managed memory");
}

void check_dma_buf(struct trial *trial, struct round round)
{
	HSAuint32 node = trial->gpu->id;
	HsaGraphicsResourceInfo info = { .SizeInBytes = round.size };
	struct area original, import;
	HSAuint64 offset = 0;
	int fd;

	if (!system_exports_dma_bufs(trial->system))
		trial_stop(trial, SKIPPED, "exporting a dma-buf needs Linux 6.4");
	need_vram(trial);
	original = trial_allocate(trial, node, round.size, VIDEO_MEMORY);
	trial_store(trial, original);
	if (!TRY(trial, hsaKmtExportDMABufHandle(original.memory, round.size, &fd, &offset),
		 "export a dma-buf"))
		return;
	trial_accept(trial, hsaKmtRegisterGraphicsHandleToNodes(fd, &info, 1, &node),
		     "import a dma-buf");
	close(fd);
	/* The driver may round a buffer up. */
	if (offset || info.SizeInBytes < round.size)
		trial_stop(trial, FAILED, "got only a part of a dma-buf");

	import = trial_take_import(trial, info.MemoryAddress, round.size);
	import.expected = original.expected;
	trial_verify(trial, import, "importing a dma-buf");
	exercise(trial, import, "an imported dma-buf");
	trial_verify(trial, original, "writes to its import");
}

/* ROCr's rule for which GPU may use another's VRAM. */
static bool reaches(const struct node *gpu, const struct node *peer)
{
	const HsaIoLinkProperties *link = node_link(gpu, peer->id);

	if (!link || !node_is_gpu(peer) || link->Flags.ui32.NoPeerToPeerDMA)
		return false;
	return (gpu->props.HiveID && gpu->props.HiveID == peer->props.HiveID) ||
	       node_bank(peer, HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC);
}

/* Successive rounds go through all that it reaches. NULL if there is none. */
static const struct node *choose_peer(const struct trial *trial, uint32_t round)
{
	const struct system *system = trial->system;
	const struct node *peer = trial->gpu;
	uint32_t count = 0;

	for_each_node(node, system)
		count += reaches(trial->gpu, node);
	if (!count)
		return NULL;
	for (uint32_t left = round % count + 1; left; left -= reaches(trial->gpu, peer))
		peer = &system->nodes[(peer->id + 1) % system->node_count];
	return peer;
}

void check_peers(struct trial *trial, struct round round)
{
	const struct node *peer = choose_peer(trial, round.number);
	struct trial owner = { .system = trial->system, .gpu = peer, .seed = ~trial->seed };
	HSAuint32 both[] = { trial->gpu->id, peer ? peer->id : 0 };
	struct area area;

	if (!peer) {
		trial_stop(trial, SKIPPED, "it can reach no other GPU's memory");
		return;
	}
	area = trial_allocate(&owner, peer->id, round.size, VIDEO_MEMORY);
	trial_store(&owner, area);
	if (TRY(&owner,
		hsaKmtMapMemoryToGPUNodes(area.memory, area.size, NULL, (HsaMemMapFlags){ 0 },
					  ARRAY_SIZE(both), both),
		"map memory on two GPUs")) {
		const struct label name = label_format("the VRAM of node %u", peer->id);

		trial_verify(trial, area, AFTER("a copy from", name.text));
		exercise(trial, area, name.text);
	}
	if (trial_goes_on(trial))
		trial_verify(&owner, area, "a peer's writes");
	/* This GPU must have stopped before the other's memory goes. */
	trial_end(trial);
	trial_end(&owner);
	trial_adopt(trial, &owner.verdict, label_format("on its peer, node %u", peer->id).text);
}
