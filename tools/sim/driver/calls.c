// SPDX-License-Identifier: MIT
/* Counts, traces, fails, delays and parks the program's calls. */
#include <stdlib.h>
#include <string.h>

#include "driver/core.h"

#define MAX_RULES	32
#define REQUEST_NUMBERS 256

enum action {
	UNUSED,
	FAIL,
	FAIL_AFTER_DEVICES,
	INTERRUPT,
	DELAY,
	PARK_BEFORE,
	PARK_AFTER,
};

struct rule {
	enum action action;
	enum sim_call kind;
	unsigned long request;
	unsigned int amount; /* calls to go, devices, interruptions or microseconds */
	int error;
};

static struct {
	/* Set once a test steers or traces calls; until then they need not take the lock. */
	atomic_bool steered;
	struct rule rules[MAX_RULES];
	unsigned int fired;
	bool parked;
	struct waitqueue parking;
	bool tracing;
	struct sim_record *records;
	size_t record_count;
	size_t record_room;
	_Atomic uint64_t counts[SIM_CALL_KINDS][REQUEST_NUMBERS];
} calls;

static _Thread_local unsigned int interruptions_in_a_row;

static bool same_request(unsigned long wanted, unsigned long request)
{
	return wanted == SIM_ANY || _IOC_NR(wanted) == _IOC_NR(request);
}

static bool applies(const struct rule *rule, enum action action, const struct call *call)
{
	return rule->action == action && rule->kind == call->kind &&
	       same_request(rule->request, call->request);
}

static void add_rule(struct rule rule)
{
	struct rule *slot = calls.rules;

	driver_lock();
	while (slot->action != UNUSED) {
		if (++slot == calls.rules + MAX_RULES) {
			driver_report("more than %d failures, delays and parks at once", MAX_RULES);
			abort();
		}
	}
	*slot = rule;
	calls.steered = true;
	driver_unlock();
}

static void park_if(enum action action, const struct call *call)
{
	for (struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++) {
		if (!applies(rule, action, call) || calls.parked)
			continue;
		rule->action = UNUSED;
		calls.parked = true;
		driver_wake(&calls.parking);
		while (calls.parked)
			driver_wait(&calls.parking, NO_DEADLINE);
		return;
	}
}

static void delay(const struct call *call)
{
	struct waitqueue nobody = { 0 };
	uint64_t nanoseconds = 0;

	for (const struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++)
		if (applies(rule, DELAY, call))
			nanoseconds += rule->amount * 1000ULL;
	for (uint64_t end = driver_now() + nanoseconds; driver_now() < end;)
		driver_wait(&nobody, end);
}

static int interruption(const struct call *call)
{
	for (const struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++) {
		if (!applies(rule, INTERRUPT, call))
			continue;
		if (interruptions_in_a_row++ < rule->amount)
			return -EINTR;
		interruptions_in_a_row = 0;
		break;
	}
	return 0;
}

static int failure(const struct call *call)
{
	int err = 0;

	for (struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++) {
		if (!applies(rule, FAIL, call))
			continue;
		if (rule->amount > 1) {
			rule->amount--;
			continue;
		}
		if (rule->amount != SIM_ALWAYS)
			rule->action = UNUSED;
		err = -rule->error;
	}
	return err;
}

int call_begin(struct call *call, enum sim_call kind, unsigned long request)
{
	*call = (struct call){ .kind = kind, .request = request };
	if (!*fork_marker) {
		driver_lock();
		driver_unlock();
	}
	atomic_fetch_add_explicit(&calls.counts[kind][_IOC_NR(request)], 1, memory_order_relaxed);
	if (!calls.steered)
		return 0;

	driver_lock();
	delay(call);
	park_if(PARK_BEFORE, call);

	int err = interruption(call);

	if (!err && kind != SIM_CLOSE)
		err = failure(call);
	calls.fired += !!err;
	if (calls.tracing) {
		call->record = driver_alloc(sizeof(*call->record));
		call->record->call = kind;
		call->record->request = request;
	}
	driver_unlock();
	return err;
}

static void trace(const struct sim_record *record)
{
	if (calls.record_count == calls.record_room) {
		calls.record_room = 2 * calls.record_room + 16;
		calls.records = driver_resize(calls.records, calls.record_room, sizeof(*record));
	}
	calls.records[calls.record_count++] = *record;
}

int64_t call_end(struct call *call, int64_t result)
{
	if (calls.steered) {
		driver_lock();
		if (call->record && calls.tracing) {
			call->record->result = result;
			trace(call->record);
		}
		free(call->record);
		park_if(PARK_AFTER, call);
		driver_unlock();
	}
	if (result >= 0)
		return result;
	errno = -result;
	return -1;
}

int call_failure_after_devices(unsigned long request, unsigned int devices)
{
	const struct call call = { .kind = SIM_IOCTL, .request = request };

	if (!calls.steered)
		return 0;
	for (struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++) {
		if (applies(rule, FAIL_AFTER_DEVICES, &call) && rule->amount == devices) {
			rule->action = UNUSED;
			calls.fired++;
			return -rule->error;
		}
	}
	return 0;
}

void sim_fail(enum sim_call call, unsigned long request, unsigned int nth, int error)
{
	add_rule((struct rule){ FAIL, call, request, nth, error });
}

void sim_fail_after_devices(unsigned long request, unsigned int devices, int error)
{
	add_rule((struct rule){ FAIL_AFTER_DEVICES, SIM_IOCTL, request, devices, error });
}

static void replace_ioctl_rule(enum action action, unsigned long request, unsigned int amount)
{
	driver_lock();
	for (struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++)
		if (rule->action == action && _IOC_NR(rule->request) == _IOC_NR(request))
			rule->action = UNUSED;
	if (amount)
		add_rule((struct rule){ action, SIM_IOCTL, request, amount, 0 });
	driver_unlock();
}

void sim_interrupt(unsigned long request, unsigned int times)
{
	replace_ioctl_rule(INTERRUPT, request, times);
}

void sim_delay(unsigned long request, unsigned int microseconds)
{
	replace_ioctl_rule(DELAY, request, microseconds);
}

unsigned int sim_failures_fired(void)
{
	driver_lock();

	unsigned int fired = calls.fired;

	driver_unlock();
	return fired;
}

void sim_clear_failures(void)
{
	driver_lock();
	for (struct rule *rule = calls.rules; rule < calls.rules + MAX_RULES; rule++)
		if (rule->action < DELAY)
			rule->action = UNUSED;
	calls.fired = 0;
	interruptions_in_a_row = 0;
	driver_unlock();
}

void sim_park(enum sim_call call, unsigned long request)
{
	add_rule((struct rule){ PARK_BEFORE, call, request, 0, 0 });
}

void sim_park_after(enum sim_call call, unsigned long request)
{
	add_rule((struct rule){ PARK_AFTER, call, request, 0, 0 });
}

void sim_wait_parked(void)
{
	driver_lock();
	while (!calls.parked)
		driver_wait(&calls.parking, NO_DEADLINE);
	driver_unlock();
}

void sim_resume(void)
{
	driver_lock();
	calls.parked = false;
	driver_wake(&calls.parking);
	driver_unlock();
}

uint64_t sim_calls(enum sim_call call, unsigned long request)
{
	uint64_t count = 0;

	driver_lock();
	for (unsigned int number = 0; number < REQUEST_NUMBERS; number++)
		if (same_request(request, number))
			count += calls.counts[call][number];
	driver_unlock();
	return count;
}

void sim_reset_calls(void)
{
	driver_lock();
	memset((void *)calls.counts, 0, sizeof(calls.counts));
	driver_unlock();
}

void sim_trace_start(void)
{
	driver_lock();
	calls.record_count = 0;
	calls.tracing = true;
	calls.steered = true;
	driver_unlock();
}

const struct sim_record *sim_trace_stop(size_t *count)
{
	driver_lock();
	calls.tracing = false;
	if (count)
		*count = calls.record_count;
	driver_unlock();
	return calls.records;
}

const struct sim_record *sim_trace_find(enum sim_call call, unsigned long request, unsigned int nth)
{
	for (size_t i = 0; i < calls.record_count; i++) {
		const struct sim_record *record = &calls.records[i];

		if (record->call == call && same_request(request, record->request) && !--nth)
			return record;
	}
	return NULL;
}

static void forget_parent(void)
{
	if (calls.records)
		driver_abandon((void *)&calls.records, sizeof(void *));
	memset((void *)&calls, 0, sizeof(calls));
}

DRIVER_GROUP(calls, .forget_parent = forget_parent);
