// SPDX-License-Identifier: MIT
/*
 * Makes a seeded sequence of memory calls, and after each prints its status, the pointer's
 * information and the driver's state, in terms that do not depend on where memory was placed.
 * It keeps clear of what docs/compatibility.md lists as different.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "control.h"
#include "hsakmt/hsakmt.h"
#include "support/random.h"

#define PAGE	   4096UL
#define SLOTS	   24
#define USER_PAGES 64

enum kind {
	EMPTY,
	ALLOCATED,
	REGISTERED,
	IMPORTED
};

static struct slot {
	char *address;
	uint64_t size;
	enum kind kind;
	int registrations, maps;
	unsigned int registered_gpus; /* bit N is node N + 1 */
} slots[SLOTS];

static uint64_t seed;
static unsigned int gpu_count;
static char *user_memory;

static uint32_t pick(uint32_t limit)
{
	return random_below(&seed, limit);
}

static bool one_in(uint32_t n)
{
	return !pick(n);
}

static unsigned int pick_gpus(void)
{
	return 1 + pick((1U << gpu_count) - 1);
}

static uint32_t list_nodes(unsigned int gpus, uint32_t *nodes)
{
	uint32_t count = 0;

	for (unsigned int gpu = 0; gpu < gpu_count; gpu++)
		if (gpus >> gpu & 1)
			nodes[count++] = gpu + 1;
	return count;
}

static bool succeeds(const char *call, HSAKMT_STATUS status)
{
	printf(" %s=%d", call, status);
	return status == HSAKMT_STATUS_SUCCESS;
}

static HsaMemFlags pick_flags(uint32_t node)
{
	HsaMemFlags flags = { .Value = 0 };

	flags.ui32.NonPaged = !one_in(3);
	flags.ui32.HostAccess = !one_in(3);
	flags.ui32.CoarseGrain = one_in(2);
	flags.ui32.ReadOnly = one_in(6);
	flags.ui32.ExecuteAccess = one_in(4);
	flags.ui32.Uncached = one_in(6);
	flags.ui32.AQLQueueMemory = one_in(10);
	flags.ui32.NoNUMABind = one_in(6);
	flags.ui32.GTTAccess = one_in(10);
	flags.ui32.Contiguous = one_in(10);
	flags.ui32.PageSize = one_in(12);
	flags.ui32.OnlyAddress = one_in(12);
	if (node && flags.ui32.NonPaged && !flags.ui32.GTTAccess && !flags.ui32.OnlyAddress) {
		flags.ui32.ExtendedCoherent = one_in(6);
		flags.ui32.NoAddress = one_in(10);
	}
	return flags;
}

static void allocate(struct slot *slot)
{
	uint32_t node = one_in(40) ? 9 : pick(gpu_count + 1);
	uint64_t alignment = one_in(4) ? 1024UL << pick(12) : 0;
	HsaMemFlags flags = pick_flags(node);

	slot->size = one_in(30) ? pick(3 * PAGE) : PAGE * (1 + pick(1U << pick(11)));
	if (!succeeds("alloc", hsaKmtAllocMemoryAlign(node, slot->size, alignment, flags,
						      (void **)&slot->address)))
		return;
	slot->kind = ALLOCATED;
	printf(" aligned=%d", !alignment || (uintptr_t)slot->address % alignment == 0);
}

static bool register_slot(struct slot *slot)
{
	HsaMemFlags flags = { .ui32 = { .HostAccess = 1, .CoarseGrain = one_in(2) } };
	uint32_t nodes[8], count = list_nodes(slot->registered_gpus, nodes);

	flags.ui32.ExtendedCoherent = one_in(4);
	if (count)
		return succeeds("register", hsaKmtRegisterMemoryToNodes(slot->address, slot->size,
									count, nodes));
	if (one_in(2))
		return succeeds("register", hsaKmtRegisterMemory(slot->address, slot->size));
	return succeeds("register",
			hsaKmtRegisterMemoryWithFlags(slot->address, slot->size, flags));
}

/* Registrations overlap, but each slot's starts at an offset of its own. */
static void register_anew(struct slot *slot)
{
	slot->address = user_memory + PAGE * pick(USER_PAGES / 2) + 8 * (slot - slots);
	slot->size = 1 + pick((USER_PAGES / 2 - 1) * PAGE);
	slot->registered_gpus = one_in(3) ? pick_gpus() : 0;
	if (register_slot(slot)) {
		slot->kind = REGISTERED;
		slot->registrations = 1;
	}
}

static void import_dmabuf(struct slot *slot, const struct slot *source)
{
	uint32_t nodes[8], count = one_in(4) ? 0 : list_nodes(pick_gpus(), nodes);
	HsaGraphicsResourceInfo info;
	uint64_t offset;
	int fd;

	if (!succeeds("export", hsaKmtExportDMABufHandle(source->address + pick(source->size), 1,
							 &fd, &offset)))
		return;
	if (succeeds("import",
		     hsaKmtRegisterGraphicsHandleToNodes(fd, &info, count, count ? nodes : NULL))) {
		printf(" offset=%" PRIu64 " node=%u", offset, info.NodeId);
		*slot = (struct slot){ .kind = IMPORTED,
				       .address = info.MemoryAddress,
				       .size = info.SizeInBytes };
	}
	close(fd);
}

static void import_ipc(struct slot *slot, const struct slot *source, uint64_t size)
{
	HsaSharedMemoryHandle handle;

	if (!succeeds("share", hsaKmtShareMemory(source->address, size, &handle)))
		return;
	printf(" words=%u,%u,%u,%u", handle[4], handle[5], handle[6], handle[7]);
	if (succeeds("attach",
		     hsaKmtRegisterSharedHandle(&handle, (void **)&slot->address, &slot->size)))
		slot->kind = IMPORTED;
}

static void fill(struct slot *slot)
{
	const struct slot *source = &slots[pick(SLOTS)];
	HsaPointerInfo info;

	if (source->kind != ALLOCATED || one_in(2) ||
	    hsaKmtQueryPointerInfo(source->address, &info) || info.Type != HSA_POINTER_ALLOCATED ||
	    info.MemFlags.ui32.AQLQueueMemory)
		(one_in(3) ? register_anew : allocate)(slot);
	else if (one_in(2) || info.MemFlags.ui32.NoAddress || info.MemFlags.ui32.GTTAccess)
		import_dmabuf(slot, source);
	else
		import_ipc(slot, source, info.SizeInBytes);
}

static void map(struct slot *slot)
{
	unsigned int all = slot->registered_gpus ? slot->registered_gpus : (1U << gpu_count) - 1;
	uint32_t nodes[8], count = list_nodes(slot->kind == REGISTERED ? all : pick_gpus(), nodes);
	HsaMemMapFlags flags = { .Value = 0 };
	uint64_t alternate = 1;

	slot->maps += succeeds(
		"map", one_in(2) ? hsaKmtMapMemoryToGPU(slot->address, slot->size, &alternate)
				 : hsaKmtMapMemoryToGPUNodes(slot->address, slot->size, &alternate,
							     flags, count, nodes));
	printf(" alternate=%d,%" PRIu64 ",%d", alternate > 1, alternate % PAGE,
	       alternate == (uintptr_t)slot->address);
}

static void unmap(struct slot *slot)
{
	succeeds("unmap", hsaKmtUnmapMemoryToGPU(slot->address));
	slot->maps = slot->kind == REGISTERED && slot->maps ? slot->maps - 1 : 0;
}

static void release(struct slot *slot)
{
	bool gone;

	if (slot->kind == ALLOCATED) {
		gone = succeeds("free", hsaKmtFreeMemory(slot->address, slot->size));
	} else {
		while (slot->maps && slot->registrations <= 1)
			unmap(slot);
		gone = succeeds("deregister", hsaKmtDeregisterMemory(slot->address)) &&
		       --slot->registrations <= 0;
	}
	if (gone) {
		if (one_in(4))
			succeeds("again", hsaKmtFreeMemory(slot->address, slot->size));
		*slot = (struct slot){ .kind = EMPTY };
	}
}

static void use(struct slot *slot)
{
	switch (pick(9)) {
	case 0:
	case 1:
	case 2:
		map(slot);
		break;
	case 3:
	case 4:
		unmap(slot);
		break;
	case 5:
		succeeds("data", hsaKmtSetMemoryUserData(
					 slot->address + PAGE * one_in(4) * (slot->size > PAGE),
					 (void *)(uintptr_t)pick(1000)));
		break;
	case 6:
		slot->registrations += register_slot(slot);
		break;
	default:
		release(slot);
	}
}

static unsigned int node_bits(const uint32_t *nodes, uint32_t count)
{
	unsigned int bits = 0;

	while (count--)
		bits |= 1U << nodes[count];
	return bits;
}

static struct sim_buffer buffers[2 * SLOTS];

/* Buffers without an address all start at 0, and hold nothing. */
static bool find_buffer(uint64_t address, struct sim_buffer *found)
{
	for (size_t i = sim_list_buffers(buffers, 2 * SLOTS); i--;) {
		*found = buffers[i];
		if (found->address && address - found->address < found->size)
			return true;
	}
	return false;
}

static void print_pointer(const struct slot *slot)
{
	const char *address = slot->address + (one_in(2) ? pick(slot->size) : 0);
	struct sim_buffer buffer;
	HsaPointerInfo info;

	if (!succeeds("query", hsaKmtQueryPointerInfo(address, &info)))
		return;
	printf(" type=%d node=%u flags=%x cpu=%td size=%" PRIu64 " registered=%x mapped=%x data=%p",
	       info.Type, info.Node, info.MemFlags.Value,
	       info.CPUAddress ? address - (char *)info.CPUAddress : -1, info.SizeInBytes,
	       node_bits(info.RegisteredNodes, info.NRegisteredNodes),
	       node_bits(info.MappedNodes, info.NMappedNodes), info.UserData);
	if (find_buffer(info.GPUAddress, &buffer))
		printf(" buffer=%" PRIx64 "+%" PRIu64 " userptr=%td", buffer.handle,
		       info.GPUAddress - buffer.address,
		       buffer.userptr ? address - (char *)buffer.userptr : -1);
}

static void print_driver(void)
{
	static struct sim_svm_range ranges[USER_PAGES];
	size_t count = sim_list_buffers(buffers, 2 * SLOTS);

	for (const struct sim_buffer *b = buffers; b < buffers + count; b++)
		printf(" [%" PRIx64 " %" PRIu64 " %x %u %u]", b->handle, b->size, b->flags,
		       b->mapped_count, b->mapped_count ? b->mapped_gpu_ids[0] : 0);

	count = sim_list_svm_ranges(ranges, USER_PAGES);
	for (const struct sim_svm_range *r = ranges; r < ranges + count; r++)
		printf(" {%td %" PRIu64 " %x %u %u}", (char *)r->address - user_memory, r->size,
		       r->flags, r->access[0], r->access[1]);
	printf(" cpu_mappings=%zu\n", sim_live_objects().cpu_mappings);
}

int main(int argc, char **argv)
{
	HsaSystemProperties system;

	if (argc != 3 || hsaKmtOpenKFD() || hsaKmtAcquireSystemProperties(&system))
		return EXIT_FAILURE;
	seed = strtoul(argv[1], NULL, 10);
	gpu_count = system.NumNodes - 1;
	user_memory = mmap(NULL, USER_PAGES * PAGE, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (long step = strtol(argv[2], NULL, 10); step > 0; step--) {
		struct slot *slot = &slots[pick(SLOTS)];

		printf("slot %td:", slot - slots);
		(slot->kind == EMPTY ? fill : use)(slot);
		if (slot->kind != EMPTY)
			print_pointer(slot);
		print_driver();
	}
	return EXIT_SUCCESS;
}
