// SPDX-License-Identifier: MIT
/*
 * Shares time among a dispatch's waves. Work-groups run in slots, which take turns. One slot is
 * enough for most kernels, and keeps the host's cache warm; more are added, up to what the GPU
 * could hold, whenever a round ends no group, since groups may be waiting for each other.
 */
#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "wave.h"

/* In instructions */
#define WAVE_TURN  512
#define GROUP_TURN 4096

enum isa_status isa_fail(struct isa_report *report, enum isa_status status, uint64_t address,
			 const char *format, ...)
{
	va_list args;

	*report = (struct isa_report){ .address = address };
	va_start(args, format);
	vsnprintf(report->message, sizeof(report->message), format, args);
	va_end(args);
	return status;
}

static enum isa_status out_of_memory(struct isa_report *report)
{
	return isa_fail(report, ISA_NO_MEMORY, 0, "the host has no memory left for waves");
}

static unsigned int waves_for(const uint32_t size[3])
{
	return (size[0] * size[1] * size[2] + LANES - 1) / LANES;
}

static unsigned int slot_limit(const struct kernel *kernel, const struct isa_env *env)
{
	unsigned int waves_per_unit = env->target == ISA_GFX900 ? 40 : 32;
	unsigned int waves = waves_per_unit * __builtin_popcountll(env->cu_mask);

	if ((kernel->rsrc2 & RSRC2_SCRATCH) && kernel->scratch_wave_bytes)
		waves = smaller(waves, kernel->scratch_waves);
	return larger(waves / waves_for(kernel->group_size), 1);
}

enum isa_status isa_dispatch_create(const struct kernel *kernel, const struct isa_env *env,
				    struct isa_dispatch **dispatch, struct isa_report *report)
{
	unsigned int limit = slot_limit(kernel, env);
	struct isa_dispatch *created = calloc(1, sizeof(*created) + limit * sizeof(struct group *));

	if (!created)
		return out_of_memory(report);
	created->kernel = *kernel;
	created->all_launched =
		!kernel->grid_size[0] || !kernel->grid_size[1] || !kernel->grid_size[2];
	created->slot_count = 1;
	created->slot_limit = limit;
	*dispatch = created;
	return ISA_RUNNING;
}

static void group_free(struct group *group)
{
	for (int i = 0; group && i < MAX_GROUP_WAVES; i++)
		free(group->waves[i]);
	free(group);
}

static struct group *group_create(struct isa_dispatch *dispatch)
{
	const struct kernel *kernel = &dispatch->kernel;
	/* Only the registers that the kernel declares are cleared, so the others cost no memory. */
	size_t cleared = offsetof(struct wave, vgpr) +
			 (bit_field(kernel->rsrc1, 0, 6) + 1) * 8 * sizeof(row_t);
	struct group *group = calloc(1, sizeof(*group) + kernel->lds_bytes);

	for (unsigned int i = 0; group && i < waves_for(kernel->group_size); i++) {
		struct wave *wave = malloc(sizeof(*wave));

		if (!wave) {
			group_free(group);
			return NULL;
		}
		memset(wave, 0, cleared);
		wave->dispatch = dispatch;
		wave->group = group;
		group->waves[i] = wave;
	}
	return group;
}

static void advance_grid(struct isa_dispatch *dispatch)
{
	const struct kernel *kernel = &dispatch->kernel;

	dispatch->launched++;
	for (int axis = 0; axis < 3; axis++) {
		if ((uint64_t)++dispatch->next_group[axis] * kernel->group_size[axis] <
		    kernel->grid_size[axis])
			return;
		dispatch->next_group[axis] = 0;
	}
	dispatch->all_launched = true;
}

static void group_launch(struct isa_dispatch *dispatch, unsigned int slot)
{
	const struct kernel *kernel = &dispatch->kernel;
	struct group *group = dispatch->slots[slot];
	uint32_t size[3];

	/* The last group along an axis may be cut short. */
	for (int axis = 0; axis < 3; axis++) {
		uint64_t before = (uint64_t)dispatch->next_group[axis] * kernel->group_size[axis];

		group->id[axis] = kernel->first_group[axis] + dispatch->next_group[axis];
		size[axis] = smaller(kernel->grid_size[axis] - before, kernel->group_size[axis]);
	}
	group->wave_count = group->live_waves = waves_for(size);
	for (unsigned int i = 0; i < group->wave_count; i++)
		wave_start(group->waves[i], i, size, slot * waves_for(kernel->group_size) + i);
	dispatch->live_groups++;
	advance_grid(dispatch);
}

/* Gives the group's waves turns until none can go on, and returns how many instructions ran. */
static unsigned int group_run(struct isa_dispatch *dispatch, struct group *group)
{
	unsigned int used = 0;
	bool busy = true;

	while (busy && group->live_waves && used < GROUP_TURN) {
		busy = false;
		for (unsigned int i = 0; i < group->wave_count; i++) {
			unsigned int budget = WAVE_TURN;
			enum step step = wave_run(group->waves[i], &budget);

			if (step == STEP_FAILED)
				return used;
			used += WAVE_TURN - budget;
			busy |= step == STEP_NEXT || step == STEP_YIELD;
		}
		dispatch->round_was_busy |= busy;
	}
	if (!group->live_waves) {
		dispatch->live_groups--;
		dispatch->round_ended_a_group = true;
	}
	return used;
}

static unsigned int slot_run(struct isa_dispatch *dispatch, unsigned int slot)
{
	struct group **group = &dispatch->slots[slot];

	if (!*group || !(*group)->live_waves) {
		if (dispatch->all_launched)
			return 0;
		if (!*group)
			*group = group_create(dispatch);
		if (!*group) {
			dispatch->failure = out_of_memory(dispatch->report);
			return 0;
		}
		group_launch(dispatch, slot);
	}
	return group_run(dispatch, *group);
}

/* Returns whether another round is worth starting at once. */
static bool finish_round(struct isa_dispatch *dispatch)
{
	bool grow = !dispatch->round_ended_a_group && !dispatch->all_launched &&
		    dispatch->slot_count < dispatch->slot_limit;
	bool busy = dispatch->round_was_busy;

	if (grow)
		dispatch->slot_count = smaller(2 * dispatch->slot_count, dispatch->slot_limit);
	dispatch->turn = 0;
	dispatch->round_was_busy = dispatch->round_ended_a_group = false;
	return busy || grow;
}

static enum isa_status run_slice(struct isa_dispatch *dispatch, unsigned int budget)
{
	for (uint64_t used = 0; dispatch->live_groups || !dispatch->all_launched;) {
		if (used >= budget)
			return ISA_RUNNING;
		used += slot_run(dispatch, dispatch->turn);
		if (dispatch->failure)
			return dispatch->failure;
		if (++dispatch->turn == dispatch->slot_count && !finish_round(dispatch) &&
		    dispatch->live_groups)
			return ISA_WAITING;
	}
	return ISA_DONE;
}

enum isa_status isa_run(struct isa_dispatch *dispatch, const struct isa_env *env,
			unsigned int budget, struct isa_report *report)
{
	enum isa_status status;
	fenv_t callers;

	dispatch->env = env;
	dispatch->report = report;
	dispatch->failure = ISA_DONE;
	dispatch->slice++;
	memset(dispatch->translations, 0, sizeof(dispatch->translations));

	/* The host program may have changed the rounding mode, or turned denormals off. */
	fegetenv(&callers);
	fesetenv(FE_DFL_ENV);
	status = run_slice(dispatch, budget);
	fesetenv(&callers);
	return status;
}

/* Steps through the waves that have not ended. @position starts at 0. */
static struct wave *next_wave(const struct isa_dispatch *dispatch, unsigned int *position)
{
	while (*position < dispatch->slot_count * MAX_GROUP_WAVES) {
		const struct group *group = dispatch->slots[*position / MAX_GROUP_WAVES];
		unsigned int index = (*position)++ % MAX_GROUP_WAVES;

		if (group && index < group->wave_count && group->waves[index]->state != WAVE_ENDED)
			return group->waves[index];
	}
	return NULL;
}

unsigned int isa_waves(const struct isa_dispatch *dispatch, struct isa_sample *samples,
		       unsigned int capacity)
{
	unsigned int position = 0, count = 0;

	for (const struct wave *wave; (wave = next_wave(dispatch, &position)); count++) {
		const uint32_t *id = wave->group->id;

		if (count < capacity)
			samples[count] = (struct isa_sample){
				.pc = wave->pc,
				.exec = wave_exec(wave),
				.group_id = { id[0], id[1], id[2] },
				.wave_in_group = (position - 1) % MAX_GROUP_WAVES,
				.hw_id = wave->hw_id,
			};
	}
	return count;
}

void isa_host_trap(struct isa_dispatch *dispatch, uint8_t trap_id)
{
	struct wave *wave = next_wave(dispatch, &dispatch->host_trap_position);

	if (!wave) {
		dispatch->host_trap_position = 0;
		wave = next_wave(dispatch, &dispatch->host_trap_position);
	}
	if (wave)
		wave->host_trap = HOST_TRAP | trap_id;
	else
		dispatch->host_trap = HOST_TRAP | trap_id;
}

void isa_free(struct isa_dispatch *dispatch)
{
	for (unsigned int i = 0; dispatch && i < dispatch->slot_count; i++)
		group_free(dispatch->slots[i]);
	free(dispatch);
}
