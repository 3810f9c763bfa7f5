// SPDX-License-Identifier: MIT
#include "control/calls.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "control/process.h"

#define MAX_RULES 32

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

struct rules {
	struct rule list[MAX_RULES];
	unsigned int fired;
	bool parked;
	struct waitqueue parking;
	bool tracing;
	struct sim_record *records;
	size_t record_count;
	size_t record_room;
};

#define for_each_rule(rules) \
	for (struct rule *rule = (rules)->list; rule < (rules)->list + MAX_RULES; rule++)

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

static struct rules *rules_of(struct process *process)
{
	if (!process->rules)
		process->rules = heap_alloc(sizeof(struct rules));
	return process->rules;
}

/* Holds the lock to the end of the block. */
#define ENTER_RULES(rules) \
	ENTER(process);    \
	struct rules *const rules = rules_of(process)

static void add_rule(struct rule added)
{
	ENTER_RULES(rules);

	for_each_rule(rules) {
		if (rule->action == UNUSED) {
			*rule = added;
			return;
		}
	}
	driver_report("more than %d failures, delays and parks at once", MAX_RULES);
	abort();
}

static void park_if(struct rules *rules, enum action action, const struct call *call)
{
	for_each_rule(rules) {
		if (!applies(rule, action, call) || rules->parked)
			continue;
		rule->action = UNUSED;
		rules->parked = true;
		driver_wake(&rules->parking);
		while (rules->parked)
			driver_wait(&rules->parking, NO_DEADLINE);
		return;
	}
}

static void delay(struct rules *rules, const struct call *call)
{
	struct waitqueue nobody = { 0 };
	uint64_t nanoseconds = 0;

	for_each_rule(rules)
		if (applies(rule, DELAY, call))
			nanoseconds += rule->amount * 1000ULL;
	for (uint64_t end = driver_now() + nanoseconds; driver_now() < end;)
		driver_wait(&nobody, end);
}

static int interruption(struct rules *rules, const struct call *call)
{
	for_each_rule(rules) {
		if (!applies(rule, INTERRUPT, call))
			continue;
		if (interruptions_in_a_row++ < rule->amount)
			return -EINTR;
		interruptions_in_a_row = 0;
		break;
	}
	return 0;
}

static int failure(struct rules *rules, const struct call *call)
{
	int err = 0;

	for_each_rule(rules) {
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
	struct process *current = process_current();

	*call = (struct call){ .kind = kind, .request = request };
	atomic_fetch_add_explicit(&current->call_counts[kind][_IOC_NR(request)], 1,
				  memory_order_relaxed);
	if (!current->rules)
		return 0;

	ENTER_RULES(rules);

	delay(rules, call);
	park_if(rules, PARK_BEFORE, call);

	int err = interruption(rules, call);

	if (!err && kind != SIM_CLOSE)
		err = failure(rules, call);
	rules->fired += !!err;
	if (rules->tracing) {
		call->record = heap_alloc(sizeof(*call->record));
		call->record->call = kind;
		call->record->request = request;
	}
	return err;
}

static void trace(struct rules *rules, const struct sim_record *record)
{
	if (rules->record_count == rules->record_room) {
		rules->record_room = 2 * rules->record_room + 16;
		rules->records = heap_resize(rules->records, rules->record_room, sizeof(*record));
	}
	rules->records[rules->record_count++] = *record;
}

int64_t call_end(struct call *call, int64_t result)
{
	if (process_current()->rules) {
		ENTER_RULES(rules);

		if (call->record && rules->tracing) {
			call->record->result = result;
			trace(rules, call->record);
		}
		heap_free(call->record);
		park_if(rules, PARK_AFTER, call);
	}
	return set_errno(result);
}

static int failure_after_devices(unsigned long request, unsigned int devices)
{
	const struct call call = { .kind = SIM_IOCTL, .request = request };
	ENTER_RULES(rules);

	for_each_rule(rules) {
		if (applies(rule, FAIL_AFTER_DEVICES, &call) && rule->amount == devices) {
			rule->action = UNUSED;
			rules->fired++;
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
	ENTER(process);

	process->kfd->mapping_failure = failure_after_devices;
	add_rule((struct rule){ FAIL_AFTER_DEVICES, SIM_IOCTL, request, devices, error });
}

static void replace_ioctl_rule(enum action action, unsigned long request, unsigned int amount)
{
	ENTER_RULES(rules);

	for_each_rule(rules)
		if (rule->action == action && _IOC_NR(rule->request) == _IOC_NR(request))
			rule->action = UNUSED;
	if (amount)
		add_rule((struct rule){ action, SIM_IOCTL, request, amount, 0 });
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
	ENTER_RULES(rules);

	return rules->fired;
}

void sim_clear_failures(void)
{
	ENTER_RULES(rules);

	for_each_rule(rules)
		if (rule->action < DELAY)
			rule->action = UNUSED;
	rules->fired = 0;
	interruptions_in_a_row = 0;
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
	ENTER_RULES(rules);

	while (!rules->parked)
		driver_wait(&rules->parking, NO_DEADLINE);
}

void sim_resume(void)
{
	ENTER_RULES(rules);

	rules->parked = false;
	driver_wake(&rules->parking);
}

uint64_t sim_calls(enum sim_call call, unsigned long request)
{
	const struct process *process = process_current();
	uint64_t count = 0;

	for (unsigned int number = 0; number < ARRAY_SIZE(process->call_counts[call]); number++)
		if (same_request(request, number))
			count += process->call_counts[call][number];
	return count;
}

void sim_reset_calls(void)
{
	ENTER(process);

	memset((void *)process->call_counts, 0, sizeof(process->call_counts));
}

void sim_trace_start(void)
{
	ENTER_RULES(rules);

	rules->record_count = 0;
	rules->tracing = true;
}

const struct sim_record *sim_trace_stop(size_t *count)
{
	ENTER_RULES(rules);

	rules->tracing = false;
	if (count)
		*count = rules->record_count;
	return rules->records;
}

const struct sim_record *sim_trace_find(enum sim_call call, unsigned long request, unsigned int nth)
{
	ENTER_RULES(rules);

	for (size_t i = 0; i < rules->record_count; i++) {
		const struct sim_record *record = &rules->records[i];

		if (record->call == call && same_request(request, record->request) && !--nth)
			return record;
	}
	return NULL;
}
