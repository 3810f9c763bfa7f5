// SPDX-License-Identifier: MIT
#include "rig.h"

#include <string.h>

#include "base/host.h"
#include "isa/targets.h"

#define SCRATCH_WAVES 32

_Alignas(ISA_PAGE_SIZE) struct rig rig;

static bool translate(void *context, uint64_t address, unsigned int access, struct isa_span *span)
{
	uint64_t page = address - address % ISA_PAGE_SIZE;

	if (page - RIG_ADDRESS >= sizeof(rig.memory) || page == rig.missing_page)
		return false;
	*span = (struct isa_span){
		.address = page,
		.size = ISA_PAGE_SIZE,
		.host = (uint8_t *)&rig.memory + (page - RIG_ADDRESS),
		.access = ISA_READ | (page == rig.read_only_page ? 0 : ISA_WRITE) |
			  (page < gpu_address(data) ? ISA_EXECUTE : 0),
	};
	return !(access & ~span->access);
}

static void interrupt(void *context, uint32_t payload, bool privileged)
{
	rig.interrupts++;
	rig.payload = payload;
	rig.privileged = privileged;
}

static uint64_t read_clock(void *context)
{
	return 0x1122334455667788;
}

static void describe_scratch(void)
{
	const uint32_t swizzled = 1U << 31, adds_lane_of_64 = 7U << 21;
	const struct generation *generation = isa_targets[rig.env.target].generation;
	uint64_t address = gpu_address(scratch);
	const uint32_t descriptor[] = { address, address >> 32 | swizzled, 0, adds_lane_of_64 };

	rig.memory.queue.tmpring_size =
		sizeof(rig.memory.scratch) / SCRATCH_WAVES / generation->scratch_granule << 12 |
		SCRATCH_WAVES / (generation->counts_scratch_by_engine ? rig.env.shader_engines : 1);
	rig.memory.queue.scratch_address = address;
	memcpy(rig.memory.queue.scratch_descriptor, descriptor, sizeof(descriptor));
}

void rig_init(enum isa_target target)
{
	rig.env = (struct isa_env){
		.target = target,
		.preempted = &rig.preempted,
		.translate = translate,
		.interrupt = interrupt,
		.clock = read_clock,
		.lds_aperture = 1ULL << 48,
		.scratch_aperture = 2ULL << 48,
		.doorbell_id = 37,
		.shader_engines = 2,
		.cu_mask = 0xff,
		.gws = &rig.gws,
	};
	if (!rig.dispatch)
		rig_use_vectors(ISA_AVX512);
	describe_scratch();
	rig_set_grid(64, 64);
	rig.memory.packet.group_bytes = 4 * KIB;
}

void rig_assemble(const char *source)
{
	const uint32_t two_user_sgprs = 2 << 1, group_ids = 7 << 7, work_item_ids = 2 << 11;
	const uint32_t keeps_denormals = 0xf << 16, clamp_and_ieee = 5 << 21, vgprs = 7;
	const uint32_t wants_arguments = 1 << 3, wave32 = 1 << 10;
	const uint32_t descriptor[] = {
		[4] = sizeof(rig.memory.descriptor),
		[12] = keeps_denormals | clamp_and_ieee | vgprs,
		[13] = two_user_sgprs | group_ids | work_item_ids,
		[14] = wants_arguments | (rig.wave32 ? wave32 : 0),
	};

	memcpy(rig.memory.descriptor, descriptor, sizeof(descriptor));
	assemble(rig.env.target, rig.wave32 ? 32 : 64, source, rig.memory.code,
		 sizeof(rig.memory.code));
	rig.memory.packet.descriptor = gpu_address(descriptor);
	rig.memory.packet.arguments = gpu_address(data);
}

void rig_set_grid(uint32_t work_items, uint16_t group_size)
{
	rig.memory.packet.dimensions = 1;
	rig.memory.packet.grid_size[0] = work_items;
	rig.memory.packet.group_size[0] = group_size;
}

enum isa_status rig_start(void)
{
	isa_finish(rig.dispatch);
	return isa_start_aql(rig.dispatch, &rig.env, gpu_address(packet), gpu_address(queue), 0,
			     &rig.report);
}

enum isa_status rig_continue(void)
{
	enum isa_status status = ISA_RUNNING;

	for (int slice = 0; slice < 1000 && status == ISA_RUNNING; slice++)
		status = isa_run(rig.dispatch, rig.runner, &rig.env, 4000, &rig.report);
	return status;
}

void rig_run(void)
{
	enum isa_status status = rig_start();

	if (status == ISA_RUNNING)
		status = rig_continue();
	ck_assert_msg(status == ISA_DONE, "status %d: %s", status, rig.report.message);
}

void rig_run_fragment(enum isa_target target, const char *code)
{
	static uint32_t before[ARRAY_SIZE(rig.memory.data)], after[ARRAY_SIZE(before)];
	char source[2048];

	snprintf(source, sizeof(source),
		 "v_mov_b32 v1, %#x; s_add_u32 s6, s0, 4 * %d; s_mov_b32 s7, s1; %s;"
		 "s_mov_b64 exec, -1; v_lshlrev_b32 v0, 2, v0; global_store_dword v0, v1, s[0:1];"
		 "s_endpgm",
		 NO_VALUE, SPARE_DATA, code);
	rig_init(target);
	rig.env.sram_ecc = rig.sram_ecc;
	rig_assemble(source);
	rig_set_grid(rig.wave32 && !rig.twins ? 32 : 64, 64);
	memcpy(before, rig.memory.data, sizeof(before));
	for (enum isa_vectors vectors = ISA_BASELINE; rig_use_vectors(vectors); vectors++) {
		memcpy(rig.memory.data, before, sizeof(before));
		rig_run();
		ck_assert_msg(!vectors || !memcmp(after, rig.memory.data, sizeof(after)),
			      "%s: the host's vectors of level %d give another result", code,
			      vectors);
		memcpy(after, rig.memory.data, sizeof(after));
	}
}

bool rig_use_vectors(enum isa_vectors vectors)
{
	host_resolve();
	isa_dispatch_destroy(rig.dispatch);
	isa_runner_destroy(rig.runner);
	rig.dispatch = isa_dispatch_create();
	rig.runner = isa_runner_create();
	return isa_use_vectors(vectors) == vectors;
}

/* SplitMix64, so that a seed means the same everywhere. */
uint64_t next_random(uint64_t *state)
{
	uint64_t value = *state += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}
