// SPDX-License-Identifier: MIT
/*
 * Shares time among a dispatch's waves. Work-groups run in slots, and a thread takes one slot after
 * another for a turn. A slot for each thread is enough for most kernels, and keeps the host's
 * caches warm. More are added, up to what the GPU could hold, when groups may be waiting for each
 * other.
 *
 * A turn that is cut short goes on later where it stopped. So with a seed, the order in which
 * instructions run does not depend on where the time slices end.
 */
#include "isa/core/dispatch.h"

#include <fenv.h>

#include "base/host.h"
#include "isa/core/code.h"
#include "isa/core/memory.h"
#include "isa/core/run.h"

/* In instructions */
#define WAVE_TURN 512
#define SLOT_TURN 8192
#define PATIENCE  (1U << 18) /* for some group to end */

#define LONGEST_SEEDED_TURN_BITS 12
#define SEEDED_SLOTS		 8

#define MAX_SLOTS 4096

/* For the next kernel, since a short one would spend longer on making them. */
#define KEPT_SLOTS 2

struct slot {
	_Alignas(64) atomic_bool taken;
	struct group *group;
	unsigned int used;  /* of the slot's turn */
	unsigned int ended; /* groups, in that turn */
	bool was_busy;	    /* some wave did more than wait, in that turn */

	/* A pass gives each of the group's waves a turn. */
	unsigned int first_wave;
	unsigned int position;
	unsigned int wave_budget;
	bool pass_was_busy;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct isa_dispatch {
	/* Threads write these, so they have a cache line to themselves. */
	_Atomic uint64_t launched;
	_Atomic uint64_t ended;
	atomic_uint slot_count;
	atomic_uint next_slot;
	atomic_uint idle_turns; /* in a row */
	atomic_uint waited;	/* instructions, since a group ended or slots were added */

	_Alignas(64) struct kernel kernel;
	uint64_t groups_along[3];
	uint64_t groups;
	uint64_t random;
	unsigned int slot_limit;
	atomic_uint host_trap; /* for the next wave that gets a turn */
	bool seeded;
	struct slot slots[MAX_SLOTS];
};

/* These objects are large and sparsely used, and only pages that are touched cost memory. */
static void *allocate(size_t size)
{
	return host_map_aside(size, -1, 0);
}

static void release(void *pages, size_t size)
{
	if (pages)
		KERNEL(munmap, pages, size);
}

struct isa_runner *isa_runner_create(void)
{
	struct isa_runner *runner = allocate(sizeof(*runner) + sizeof(*runner->code));

	if (runner)
		runner->code = (struct code *)(runner + 1);
	return runner;
}

void isa_runner_destroy(struct isa_runner *runner)
{
	release(runner, sizeof(*runner) + sizeof(*runner->code));
}

struct isa_dispatch *isa_dispatch_create(void)
{
	return allocate(sizeof(struct isa_dispatch));
}

static void empty_slots(struct isa_dispatch *dispatch, unsigned int kept)
{
	for (unsigned int i = 0; i < larger(dispatch->slot_count, KEPT_SLOTS); i++) {
		struct group *group = dispatch->slots[i].group;

		if (group && i < kept) {
			group->live_waves = 0;
		} else if (group) {
			for (int wave = 0; wave < MAX_GROUP_WAVES; wave++)
				release(group->waves[wave], sizeof(struct wave_room));
			release(group, sizeof(*group));
		}
		dispatch->slots[i] = (struct slot){ .group = i < kept ? group : NULL };
	}
	dispatch->slot_count = 0;
}

void isa_finish(struct isa_dispatch *dispatch)
{
	empty_slots(dispatch, KEPT_SLOTS);
}

void isa_dispatch_destroy(struct isa_dispatch *dispatch)
{
	if (dispatch)
		empty_slots(dispatch, 0);
	release(dispatch, sizeof(*dispatch));
}

static unsigned int waves_for(const struct kernel *kernel, const uint32_t size[3])
{
	return (size[0] * size[1] * size[2] + kernel->lanes - 1) / kernel->lanes;
}

static unsigned int slot_limit(const struct kernel *kernel, const struct isa_env *env)
{
	unsigned int waves = kernel->target->waves_per_unit * __builtin_popcountll(env->cu_mask);

	if ((kernel->rsrc2 & RSRC2_SCRATCH) && kernel->scratch_wave_bytes)
		waves = smaller(waves, kernel->scratch_waves);
	return clamped(waves / waves_for(kernel, kernel->group_size), 1, MAX_SLOTS);
}

void dispatch_start(struct isa_dispatch *dispatch, const struct kernel *kernel,
		    const struct isa_env *env)
{
	dispatch->kernel = *kernel;
	dispatch->groups = 1;
	for (int axis = 0; axis < 3; axis++) {
		uint32_t size = kernel->group_size[axis];

		dispatch->groups_along[axis] = (kernel->grid_size[axis] + size - 1) / size;
		if (__builtin_mul_overflow(dispatch->groups, dispatch->groups_along[axis],
					   &dispatch->groups))
			dispatch->groups = UINT64_MAX;
	}
	dispatch->slot_limit = slot_limit(kernel, env);
	dispatch->seeded = env->seeded;
	dispatch->random = env->seed;
	dispatch->slot_count = env->seeded ? smaller(SEEDED_SLOTS, dispatch->slot_limit) : 1;
	dispatch->launched = dispatch->ended = 0;
	dispatch->next_slot = dispatch->idle_turns = dispatch->waited = dispatch->host_trap = 0;
}

/* SplitMix64, so that a seed means the same on every host. */
static uint64_t next_random(struct isa_dispatch *dispatch)
{
	uint64_t value = dispatch->random += 0x9e3779b97f4a7c15;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

/* Seeded turns are of every order of magnitude, to part neighbouring instructions and far ones. */
static unsigned int wave_turn(struct isa_dispatch *dispatch)
{
	uint64_t random;

	if (!dispatch->seeded)
		return WAVE_TURN;
	random = next_random(dispatch);
	return 1 + bit_field(random, 32, (uint32_t)random % (LONGEST_SEEDED_TURN_BITS + 1));
}

static bool equip(struct slot *slot, unsigned int waves)
{
	if (!slot->group)
		slot->group = allocate(sizeof(*slot->group));
	for (unsigned int i = 0; slot->group && i < waves; i++) {
		if (!slot->group->waves[i])
			slot->group->waves[i] = allocate(sizeof(struct wave_room));
		if (!slot->group->waves[i])
			return false;
	}
	return slot->group;
}

static void place_group(const struct isa_dispatch *dispatch, struct group *group, uint64_t number)
{
	const struct kernel *kernel = &dispatch->kernel;

	group->number = number;
	for (int axis = 0; axis < 3; axis++) {
		uint64_t index = number % dispatch->groups_along[axis];

		number /= dispatch->groups_along[axis];
		group->id[axis] = kernel->first_group[axis] + index;
		/* The last group along an axis may be cut short. */
		group->size[axis] =
			smaller(kernel->grid_size[axis] - index * kernel->group_size[axis],
				kernel->group_size[axis]);
	}
	group->wave_count = group->live_waves = waves_for(kernel, group->size);
	group->waiting_waves = 0;
}

/* Returns false if no group is left to launch. */
static bool launch(struct isa_dispatch *dispatch, struct isa_runner *runner, struct slot *slot)
{
	unsigned int waves = waves_for(&dispatch->kernel, dispatch->kernel.group_size);
	uint64_t number = dispatch->launched++;

	if (number >= dispatch->groups)
		return false;
	if (!equip(slot, waves)) {
		runner->status = isa_fail(runner->report, ISA_NO_MEMORY, 0,
					  "the host has no memory left for waves");
		return false;
	}
	place_group(dispatch, slot->group, number);
	for (unsigned int i = 0; i < slot->group->wave_count; i++) {
		struct wave *wave = slot->group->waves[i];

		wave->runner = runner;
		wave->kernel = &dispatch->kernel;
		wave->group = slot->group;
		wave->index = i;
		wave->rows = dispatch->kernel.lanes == MIN_LANES && i % 2
				     ? slot->group->waves[i - 1]->rows + MIN_LANES
				     : ((struct wave_room *)wave)->rows[0];
		wave_start(wave, (slot - dispatch->slots) * waves + i);
	}
	slot->first_wave = 0;
	return true;
}

/* Returns false if the wave's turn is cut short. */
static bool give_turn(struct isa_dispatch *dispatch, struct isa_runner *runner, struct slot *slot,
		      struct wave *wave)
{
	unsigned int budget = slot->wave_budget ? slot->wave_budget : wave_turn(dispatch);
	enum step step = STEP_FAILED;

	wave->runner = runner;
	if (dispatch->host_trap)
		wave->host_trap = atomic_exchange(&dispatch->host_trap, 0);
	slot->wave_budget = budget;
	if (!*runner->env->preempted)
		step = run_wave(wave, &slot->wave_budget);
	slot->used += budget - slot->wave_budget;
	if (step == STEP_FAILED)
		return false;
	slot->wave_budget = 0;
	slot->pass_was_busy |= step == STEP_NEXT || step == STEP_YIELD;
	return true;
}

static bool leads_twins(const struct isa_dispatch *dispatch, const struct slot *slot,
			const struct wave *wave)
{
	const struct group *group = slot->group;

	return wave->lanes == MIN_LANES && wave->index % 2 == 0 &&
	       wave->index + 1 < group->wave_count &&
	       group->waves[wave->index + 1]->state == WAVE_READY && !slot->wave_budget &&
	       !dispatch->seeded && !dispatch->host_trap;
}

/* If they never meet, one may be waiting for the other, so each then gets a turn of its own. */
static bool give_twins_turn(struct isa_dispatch *dispatch, struct isa_runner *runner,
			    struct slot *slot, struct wave *even)
{
	struct wave *odd = slot->group->waves[even->index + 1];
	unsigned int budget = WAVE_TURN;
	enum step step = STEP_FAILED;
	bool met = false;

	even->runner = odd->runner = runner;
	if (!*runner->env->preempted)
		step = run_twins(even, odd, &budget, &met);
	slot->used += WAVE_TURN - budget;
	if (step == STEP_FAILED)
		return false;
	slot->pass_was_busy |= step == STEP_NEXT || step == STEP_YIELD;
	if (!met)
		return even->state != WAVE_READY || give_turn(dispatch, runner, slot, even);
	slot->position++;
	return true;
}

static bool run_pass(struct isa_dispatch *dispatch, struct isa_runner *runner, struct slot *slot)
{
	const struct group *group = slot->group;

	if (dispatch->seeded && !slot->position && !slot->wave_budget)
		slot->first_wave = next_random(dispatch) % group->wave_count;
	for (; slot->position < group->wave_count; slot->position++) {
		unsigned int index = slot->first_wave + slot->position;
		struct wave *wave =
			group->waves[index < group->wave_count ? index : index - group->wave_count];

		if (wave->state == WAVE_READY &&
		    !(leads_twins(dispatch, slot, wave) ? give_twins_turn
							: give_turn)(dispatch, runner, slot, wave))
			return false;
	}
	slot->position = 0;
	return true;
}

/* Runs one group after another in the slot. Returns false if its turn is cut short. */
static bool run_turn(struct isa_dispatch *dispatch, struct isa_runner *runner, struct slot *slot)
{
	bool busy;

	do {
		if (!(slot->group && slot->group->live_waves) && !launch(dispatch, runner, slot))
			return runner->status == ISA_RUNNING;
		if (!run_pass(dispatch, runner, slot))
			return false;
		busy = slot->pass_was_busy;
		slot->pass_was_busy = false;
		slot->was_busy |= busy;
		slot->ended += !slot->group->live_waves;
	} while (busy && slot->used < SLOT_TURN && !dispatch->seeded);
	return true;
}

static bool add_slots(struct isa_dispatch *dispatch, unsigned int count, unsigned int more)
{
	if (dispatch->launched >= dispatch->groups || count == dispatch->slot_limit)
		return false;
	atomic_compare_exchange_strong(&dispatch->slot_count, &count,
				       smaller(count + more, dispatch->slot_limit));
	return true;
}

static struct slot *take_slot(struct isa_dispatch *dispatch)
{
	unsigned int count;

	do {
		count = dispatch->slot_count;
		for (unsigned int i = 0, first = dispatch->next_slot; i < count; i++) {
			struct slot *slot = &dispatch->slots[(first + i) % count];

			if (!slot->taken && !atomic_exchange(&slot->taken, true))
				return slot;
		}
	} while (add_slots(dispatch, count, 1));
	return NULL;
}

/* Returns whether another turn is worth starting at once. */
static bool end_turn(struct isa_dispatch *dispatch, struct slot *slot)
{
	unsigned int count = dispatch->slot_count;
	bool all_idle = !slot->was_busy && ++dispatch->idle_turns >= count, added = false;

	if (slot->was_busy || all_idle)
		dispatch->idle_turns = 0;
	if (slot->ended) {
		dispatch->ended += slot->ended;
		dispatch->waited = 0;
	} else if (all_idle ||
		   atomic_fetch_add(&dispatch->waited, slot->used) + slot->used > PATIENCE) {
		added = add_slots(dispatch, count, count);
		dispatch->waited = 0;
	}
	dispatch->next_slot = slot - dispatch->slots + 1;
	slot->used = slot->ended = 0;
	slot->was_busy = false;
	return !all_idle || added;
}

static enum isa_status run_slice(struct isa_dispatch *dispatch, struct isa_runner *runner,
				 unsigned int budget)
{
	bool worthwhile = true;

	for (uint64_t used = 0; dispatch->ended < dispatch->groups;) {
		struct slot *slot;
		bool whole;

		if (used >= budget)
			return ISA_RUNNING;
		slot = worthwhile ? take_slot(dispatch) : NULL;
		if (!slot)
			return ISA_WAITING;
		whole = run_turn(dispatch, runner, slot);
		used += slot->used;
		worthwhile = whole && end_turn(dispatch, slot);
		slot->taken = false;
		if (!whole)
			return runner->status;
	}
	return ISA_DONE;
}

enum isa_status isa_run(struct isa_dispatch *dispatch, struct isa_runner *runner,
			const struct isa_env *env, unsigned int budget, struct isa_report *report)
{
	enum isa_status status;
	fenv_t callers;

	runner->env = env;
	runner->report = report;
	runner->status = ISA_RUNNING;
	memory_forget(runner);
	code_start_epoch(runner->code, dispatch->kernel.target);

	/* The host program may have changed the rounding mode, or turned denormals off. */
	fegetenv(&callers);
	fesetenv(FE_DFL_ENV);
	status = run_slice(dispatch, runner, budget);
	fesetenv(&callers);
	return status;
}

unsigned int isa_useful_threads(const struct isa_dispatch *dispatch)
{
	uint64_t left = dispatch->groups - dispatch->ended;

	return dispatch->seeded ? 1 : left < dispatch->slot_limit ? left : dispatch->slot_limit;
}

unsigned int isa_waves(const struct isa_dispatch *dispatch)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < dispatch->slot_count; i++)
		count += dispatch->slots[i].group ? dispatch->slots[i].group->live_waves : 0;
	return count;
}

void isa_host_trap(struct isa_dispatch *dispatch, uint8_t trap_id)
{
	dispatch->host_trap = HOST_TRAP | trap_id;
}
