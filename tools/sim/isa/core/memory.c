// SPDX-License-Identifier: MIT
#include "isa/core/memory.h"

#include <inttypes.h>
#include <string.h>

enum isa_status isa_fault(struct isa_report *report, uint64_t address, unsigned int access)
{
	const char *verb = access & ISA_WRITE ? "write" : access & ISA_READ ? "read" : "execute";

	isa_fail(report, ISA_MEMORY_FAULT, address, "a shader cannot %s 0x%" PRIx64, verb, address);
	report->access = access;
	return ISA_MEMORY_FAULT;
}

void memory_forget(struct isa_runner *runner)
{
	runner->span_count = 0;
	memset(runner->pages, 0, sizeof(runner->pages));
}

static bool allows(const struct isa_span *span, uint64_t address, unsigned int access)
{
	return span_holds(span, address) && !(access & ~span->access);
}

const struct isa_span *memory_span(struct isa_runner *runner, uint64_t address, unsigned int access)
{
	const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
	const struct isa_env *env = runner->env;
	struct isa_span *known, found;

	for (unsigned int i = 0; i < runner->span_count && i < KNOWN_SPANS; i++) {
		if (allows(&runner->spans[i], address, access))
			return &runner->spans[i];
	}
	known = &runner->pages[(address / ISA_PAGE_SIZE * golden_ratio >> 56) % KNOWN_PAGES];
	if (allows(known, address, access))
		return known;

	if (!env->translate(env->context, address, access, &found)) {
		if (!*env->preempted)
			runner->status = isa_fault(runner->report, address, access);
		return NULL;
	}
	if (found.size > ISA_PAGE_SIZE)
		known = &runner->spans[runner->span_count++ % KNOWN_SPANS];
	*known = found;
	return known;
}

/* The usual sizes are single moves, so that another thread never sees half of one. */
static void move(void *to, const void *from, unsigned int size)
{
	if (size == 4)
		memcpy(to, from, 4);
	else if (size == 8)
		memcpy(to, from, 8);
	else
		memcpy(to, from, size);
}

bool memory_copy(struct isa_runner *runner, uint64_t address, void *data, unsigned int size,
		 unsigned int access)
{
	for (unsigned int done = 0, piece; done < size; done += piece, address += piece) {
		const struct isa_span *span = memory_span(runner, address, access);

		if (!span)
			return false;
		piece = smaller(size - done, span->address + span->size - address);
		if (access == ISA_WRITE)
			move(span_host(span, address), (uint8_t *)data + done, piece);
		else
			move((uint8_t *)data + done, span_host(span, address), piece);
	}
	return true;
}

bool memory_read(const struct isa_env *env, uint64_t address, void *data, size_t size,
		 struct isa_report *report)
{
	for (size_t done = 0, piece; done < size; done += piece, address += piece) {
		struct isa_span span;

		if (!env->translate(env->context, address, ISA_READ, &span)) {
			isa_fault(report, address, ISA_READ);
			return false;
		}
		piece = smaller(size - done, span.address + span.size - address);
		memcpy((uint8_t *)data + done, span_host(&span, address), piece);
	}
	return true;
}

static bool watches_kind(enum isa_watch_mode mode, const struct operation *op)
{
	switch (mode) {
	case ISA_WATCH_READ:
		return !(op->flags & STORES);
	case ISA_WATCH_NONREAD:
		return op->flags & STORES;
	case ISA_WATCH_ATOMIC:
		return operation_is_atomic(op);
	default:
		return true;
	}
}

enum step memory_check_watch_points(struct wave *wave, const struct operation *op, uint64_t address)
{
	if (!(wave->mode & MODE_TRAP_ON_WATCH) || wave->in_trap)
		return STEP_NEXT;
	for (int i = 0; i < ISA_WATCH_POINTS; i++) {
		const struct isa_watch *watch = &wave->runner->env->debug.watch[i];
		uint64_t mask = ~(uint64_t)UINT32_MAX | watch->mask;

		if (!watch->valid || !watches_kind(watch->mode, op))
			continue;
		for (unsigned int byte = 0; byte < op->bytes; byte++) {
			if (!(((address + byte) ^ watch->address) & mask))
				wave->pending_traps |=
					i ? TRAPSTS_WATCH1 << (i - 1) : TRAPSTS_WATCH0;
		}
	}
	return wave->pending_traps ? STEP_YIELD : STEP_NEXT;
}

/* There are no caches, which leaves the ordering that these instructions bring. */
enum step memory_flush_cache(struct wave *wave, const struct instruction *inst)
{
	atomic_thread_fence(memory_order_seq_cst);
	return STEP_NEXT;
}
