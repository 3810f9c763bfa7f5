// SPDX-License-Identifier: MIT
#include "isa/core/code.h"

#include <string.h>

#include "isa/core/memory.h"
#include "isa/core/plain.h"
#include "isa/core/vector.h"

#define LONGEST_RUN 64

void code_start_epoch(struct code *code, const struct target *target)
{
	if (code->target != target)
		code->count = code->constants.count = 0;
	code->target = target;
	code->epoch++;
}

/* A word is fetched only when it is needed, since it may lie on an unmapped page. */
static bool decode(struct isa_runner *runner, uint64_t pc, struct decoded *decoded)
{
	const struct target *target = runner->code->target;
	struct instruction *inst = &decoded->inst;
	bool usable = false;

	*decoded = (struct decoded){ .pc = pc, .inst.size = 4 };
	for (unsigned int fetched = 0; fetched < inst->size;) {
		fetched = inst->size;
		if (!memory_copy(runner, pc, decoded->words, fetched, ISA_EXECUTE))
			return false;
		usable = target->generation->decode(target->id, decoded->words, inst);
	}
	decoded->execute = usable ? inst->op->execute : wave_unmodelled;
	if (decoded->execute == vector_execute) {
		decoded->execute = plain_prepare(runner, &runner->code->constants, inst);
		decoded->execute_joined = plain_prepare_joined(inst, decoded->execute);
	}
	return true;
}

/* A run keeps to one page, so that looking ahead never faults. */
static const struct decoded *decode_run(struct isa_runner *runner, uint64_t pc)
{
	uint64_t last_safe = (pc | (ISA_PAGE_SIZE - 1)) + 1 - 4 * INSTRUCTION_MAX_WORDS;
	struct code *code = runner->code;
	struct decoded *first, *last;

	if (code->count + LONGEST_RUN > CODE_CAPACITY) {
		code->count = code->constants.count = 0;
		code->epoch++;
	}
	first = &code->decoded[code->count];
	for (last = first;; last++) {
		if (!decode(runner, pc, last))
			return NULL;
		pc += last->inst.size;
		if (last == first + LONGEST_RUN - 1 || pc > last_safe ||
		    last->execute == wave_unmodelled || (last->inst.op->flags & LEAVES))
			break;
	}
	for (struct decoded *decoded = first; decoded <= last; decoded++) {
		decoded->run = last - decoded + 1;
		decoded->epoch = code->epoch;
		code->indices[decoded->pc / 4 % CODE_INDICES] = code->count++;
	}
	for (struct decoded *decoded = last; decoded > first; decoded--)
		decoded[-1].next = decoded < last && (decoded->inst.op->flags & IDLE)
					   ? decoded->next
					   : decoded;
	return first;
}

const struct decoded *code_fetch(struct isa_runner *runner, uint64_t pc)
{
	struct code *code = runner->code;
	unsigned int index = code->indices[pc / 4 % CODE_INDICES];
	struct decoded *first = &code->decoded[index];

	if (index >= code->count || first->pc != pc)
		return decode_run(runner, pc);

	/* Backwards, so that an instruction is never marked before the rest of its run. */
	for (unsigned int i = first->run; i--;) {
		uint32_t words[INSTRUCTION_MAX_WORDS];

		if (!memory_copy(runner, first[i].pc, words, first[i].inst.size, ISA_EXECUTE) ||
		    memcmp(words, first[i].words, first[i].inst.size) != 0)
			return decode_run(runner, pc);
		first[i].epoch = code->epoch;
	}
	return first;
}
