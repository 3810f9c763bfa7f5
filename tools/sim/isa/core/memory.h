// SPDX-License-Identifier: MIT
/* GPU addresses, through the translations that a thread has learnt during its time slice. */
#pragma once

#include "isa/core/wave.h"

enum isa_status isa_fault(struct isa_report *report, uint64_t address, unsigned int access);

void memory_forget(struct isa_runner *runner);

/* The span around @address, good until the next call; or NULL after recording the fault. */
const struct isa_span *memory_span(struct isa_runner *runner, uint64_t address,
				   unsigned int access);

static inline bool span_holds(const struct isa_span *span, uint64_t address)
{
	return address - span->address < span->size;
}

static inline uint8_t *span_host(const struct isa_span *span, uint64_t address)
{
	return span->host + (address - span->address);
}

/* Copies between @data and GPU memory, in the direction that @access gives. */
bool memory_copy(struct isa_runner *runner, uint64_t address, void *data, unsigned int size,
		 unsigned int access);

/* Reads outside a time slice. */
bool memory_read(const struct isa_env *env, uint64_t address, void *data, size_t size,
		 struct isa_report *report);

/* Whether the hardware would raise a memory violation instead of trying the page table. */
static inline bool memory_is_violation(const struct operation *op, uint64_t address)
{
	return (uint64_t)sign_extend(address, ADDRESS_BITS) != address ||
	       (operation_is_atomic(op) && (address & (op->bytes - 1)));
}

/* Call after an access. Ends the wave's turn if it has to enter the trap handler. */
enum step memory_check_watch_points(struct wave *wave, const struct operation *op,
				    uint64_t address);

executor memory_flush_cache;
