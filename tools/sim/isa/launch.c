// SPDX-License-Identifier: MIT
/* Turns the two kinds of dispatch packet into a struct kernel, as the command processor does. */
#include <inttypes.h>
#include <string.h>

#include "isa/core/dispatch.h"
#include "isa/core/memory.h"
#include "isa/targets.h"

#define LDS_GRANULE	   512
#define PRELOAD_PROLOGUE   256 /* code that loads the arguments, for firmware that cannot */
#define WAVE_SCRATCH_LIMIT (8U << 20)
#define CODE_ALIGNMENT	   256

/* Counted from ISA_COMPUTE_REG_BASE */
enum compute_register {
	COMPUTE_START_X = 0x04,
	COMPUTE_NUM_THREAD_X = 0x07,
	COMPUTE_PGM_LO = 0x0c,
	COMPUTE_DISPATCH_SCRATCH_BASE_LO = 0x10,
	COMPUTE_PGM_RSRC1 = 0x12,
	COMPUTE_PGM_RSRC2 = 0x13,
	COMPUTE_TMPRING_SIZE = 0x18,
	COMPUTE_USER_DATA_0 = 0x40,
};

#define COMPUTE_USER_DATA_REGS 16

#define INITIATOR_PARTIAL_GROUPS    (1U << 1)
#define INITIATOR_START_AT_ZERO	    (1U << 2)
#define INITIATOR_THREAD_DIMENSIONS (1U << 5)
#define INITIATOR_WAVE32	    (1U << 15)

#define DESCRIPTOR_WAVE32 (1U << 10)

struct aql_dispatch {
	uint16_t header;
	uint16_t setup;
	uint16_t group_size[3];
	uint16_t reserved;
	uint32_t grid_size[3];
	uint32_t private_bytes;
	uint32_t group_bytes;
	uint64_t descriptor;
	uint64_t arguments;
};

/* The older, 256-byte amd_kernel_code_t has these fields in the same places. */
struct kernel_descriptor {
	uint8_t unused0[16];
	int64_t entry_offset;
	uint8_t unused1[24];
	uint32_t rsrc1;
	uint32_t rsrc2;
	uint16_t properties; /* the lowest bits ask for user registers */
	uint16_t preload;    /* the count of dwords of the arguments, and above it their offset */
};

/* The part of an amd_queue_t in which the runtime describes the queue's scratch memory. */
#define QUEUE_SCRATCH_OFFSET 136

struct queue_scratch {
	uint32_t unused;
	uint32_t tmpring_size;
	uint32_t descriptor[4];
	uint64_t address;
};

static enum isa_status refuse(struct isa_report *report, enum isa_invalid why, const char *what,
			      uint64_t value)
{
	isa_fail(report, ISA_INVALID, 0, "a dispatch cannot have %s %" PRIu64, what, value);
	report->invalid = why;
	return ISA_INVALID;
}

static uint64_t group_work_items(const struct kernel *kernel)
{
	return (uint64_t)kernel->group_size[0] * kernel->group_size[1] * kernel->group_size[2];
}

static enum isa_status check_limits(const struct kernel *kernel, struct isa_report *report)
{
	uint64_t work_items = group_work_items(kernel);

	if (!work_items || work_items > MAX_GROUP_ITEMS)
		return refuse(report, ISA_INVALID_GROUP_SIZE, "a work-group size of", work_items);
	if (kernel->lds_bytes > MAX_LDS_BYTES)
		return refuse(report, ISA_INVALID_GROUP_MEMORY, "a group memory size of",
			      kernel->lds_bytes);
	return ISA_RUNNING;
}

/* Such a register holds an address in units of 256 bytes, and the next one its top bits. */
static uint64_t address_in(const uint32_t *regs)
{
	return (regs[0] | (uint64_t)(regs[1] & 0xff) << 32) * CODE_ALIGNMENT;
}

static void set_lanes(struct kernel *kernel, bool wants_wave32)
{
	kernel->lanes =
		wants_wave32 && kernel->target->generation->has_wave32 ? MIN_LANES : MAX_LANES;
}

static void set_scratch(struct kernel *kernel, const struct isa_env *env, uint64_t address,
			uint32_t tmpring_size)
{
	const struct generation *generation = kernel->target->generation;

	kernel->scratch_address = address;
	kernel->scratch_waves = bit_field(tmpring_size, 0, 12) *
				(generation->counts_scratch_by_engine ? env->shader_engines : 1);
	kernel->scratch_wave_bytes =
		(tmpring_size >> 12) * generation->scratch_granule % WAVE_SCRATCH_LIMIT;
}

/* A dimension gives where the grid ends, in work-groups or in work-items. */
static void set_pm4_axis(struct kernel *kernel, int axis, const uint32_t *regs, uint32_t end,
			 uint32_t initiator)
{
	uint32_t threads = regs[COMPUTE_NUM_THREAD_X + axis];
	int64_t full = bit_field(threads, 0, 16), partial = bit_field(threads, 16, 16);
	int64_t first = initiator & INITIATOR_START_AT_ZERO ? 0 : regs[COMPUTE_START_X + axis];
	int64_t work_items = end * full;

	if (initiator & INITIATOR_THREAD_DIMENSIONS)
		work_items = end;
	else if ((initiator & INITIATOR_PARTIAL_GROUPS) && partial && partial < full)
		work_items -= full - partial;
	kernel->first_group[axis] = first;
	kernel->group_size[axis] = full;
	kernel->grid_size[axis] = larger(work_items - first * full, 0);
}

enum isa_status isa_start_pm4(struct isa_dispatch *dispatch, const struct isa_env *env,
			      const uint32_t regs[ISA_COMPUTE_REGS], const uint32_t body[4],
			      struct isa_report *report)
{
	struct kernel kernel = {
		.target = &isa_targets[env->target],
		.entry = address_in(&regs[COMPUTE_PGM_LO]),
		.rsrc1 = regs[COMPUTE_PGM_RSRC1],
		.rsrc2 = regs[COMPUTE_PGM_RSRC2],
		.lds_bytes = bit_field(regs[COMPUTE_PGM_RSRC2], 15, 9) * LDS_GRANULE,
	};

	memcpy(kernel.user_sgprs, &regs[COMPUTE_USER_DATA_0],
	       COMPUTE_USER_DATA_REGS * sizeof(uint32_t));
	set_lanes(&kernel, body[3] & INITIATOR_WAVE32);
	set_scratch(&kernel, env, address_in(&regs[COMPUTE_DISPATCH_SCRATCH_BASE_LO]),
		    regs[COMPUTE_TMPRING_SIZE]);
	for (int axis = 0; axis < 3; axis++)
		set_pm4_axis(&kernel, axis, regs, body[axis], body[3]);
	if (check_limits(&kernel, report) != ISA_RUNNING)
		return ISA_INVALID;
	dispatch_start(dispatch, &kernel, env);
	return ISA_RUNNING;
}

struct user_sgprs {
	const void *values;
	unsigned int count;
};

/* A kernel gets those of the seven @offers that its descriptor asks for, one after another. */
static uint32_t *set_user_sgprs(struct kernel *kernel, const struct user_sgprs offers[7],
				unsigned int wanted)
{
	uint32_t *next = kernel->user_sgprs;

	for_each_lane(i, bit_field(wanted, 0, 7)) {
		memcpy(next, offers[i].values, offers[i].count * sizeof(*next));
		next += offers[i].count;
	}
	return next;
}

static bool preload_arguments(struct kernel *kernel, const struct isa_env *env, uint32_t *sgprs,
			      uint64_t arguments, uint16_t preload, struct isa_report *report)
{
	size_t count =
		smaller(bit_field(preload, 0, 7), kernel->user_sgprs + MAX_USER_SGPRS - sgprs);

	if (!count || !kernel->target->preloads_arguments)
		return true;
	kernel->entry += PRELOAD_PROLOGUE;
	return memory_read(env, arguments + 4 * bit_field(preload, 7, 9), sgprs, 4 * count, report);
}

static enum isa_status set_aql_grid(struct kernel *kernel, const struct aql_dispatch *aql,
				    struct isa_report *report)
{
	unsigned int dimensions = aql->setup & 3;

	if (!dimensions)
		return refuse(report, ISA_INVALID_DIMENSIONS, "a dimension count of", dimensions);
	if (!aql->descriptor)
		return refuse(report, ISA_INVALID_CODE, "a kernel object of", aql->descriptor);
	for (unsigned int axis = 0; axis < 3; axis++) {
		kernel->group_size[axis] = axis < dimensions ? aql->group_size[axis] : 1;
		kernel->grid_size[axis] = axis < dimensions ? aql->grid_size[axis] : 1;
	}
	kernel->lds_bytes = aql->group_bytes;
	if (check_limits(kernel, report) != ISA_RUNNING)
		return ISA_INVALID;
	kernel->lds_bytes = (kernel->lds_bytes + LDS_GRANULE - 1) / LDS_GRANULE * LDS_GRANULE;
	return ISA_RUNNING;
}

enum isa_status isa_start_aql(struct isa_dispatch *dispatch, const struct isa_env *env,
			      uint64_t packet, uint64_t queue, uint64_t index,
			      struct isa_report *report)
{
	struct kernel kernel = {
		.target = &isa_targets[env->target],
		.packet_index = index,
	};
	struct kernel_descriptor descriptor;
	struct queue_scratch scratch;
	struct aql_dispatch aql;
	const struct user_sgprs offers[] = {
		{ scratch.descriptor, 4 }, { &packet, 2 }, { &queue, 2 },
		{ &aql.arguments, 2 },	   { &index, 2 },  { &scratch.address, 2 },
		{ &aql.private_bytes, 1 },
	};

	if (!memory_read(env, packet, &aql, sizeof(aql), report))
		return ISA_MEMORY_FAULT;
	if (set_aql_grid(&kernel, &aql, report) != ISA_RUNNING)
		return ISA_INVALID;
	if (!memory_read(env, aql.descriptor, &descriptor, sizeof(descriptor), report) ||
	    !memory_read(env, queue + QUEUE_SCRATCH_OFFSET, &scratch, sizeof(scratch), report))
		return ISA_MEMORY_FAULT;

	set_lanes(&kernel, descriptor.properties & DESCRIPTOR_WAVE32);
	set_scratch(&kernel, env, scratch.address, scratch.tmpring_size);
	if (aql.private_bytes &&
	    (kernel.scratch_wave_bytes / kernel.lanes < aql.private_bytes ||
	     kernel.scratch_waves * kernel.lanes < group_work_items(&kernel))) {
		*report = (struct isa_report){ .lanes = kernel.lanes };
		return ISA_NEEDS_SCRATCH;
	}

	kernel.descriptor = aql.descriptor;
	kernel.entry = (aql.descriptor + descriptor.entry_offset) & -(uint64_t)CODE_ALIGNMENT;
	kernel.rsrc1 = descriptor.rsrc1;
	kernel.rsrc2 = descriptor.rsrc2;
	if (!preload_arguments(&kernel, env, set_user_sgprs(&kernel, offers, descriptor.properties),
			       aql.arguments, descriptor.preload, report))
		return ISA_MEMORY_FAULT;
	dispatch_start(dispatch, &kernel, env);
	return ISA_RUNNING;
}
