// SPDX-License-Identifier: MIT
#include "isa/core/plain.h"

#include "isa/core/host.h"
#include "isa/core/operands.h"
#include "isa/core/vector.h"

static bool fills_rows(uint64_t lanes)
{
	return lanes == UINT64_MAX || lanes == UINT32_MAX;
}

static uint32_t *source_row(const struct wave *wave, const struct plain_sources *sources, int index)
{
	return (uint32_t *)(((intptr_t)wave->rows & sources->in_wave[index]) +
			    sources->offset[index]);
}

static enum step compute(struct wave *wave, const struct operation *op,
			 const struct plain_sources *sources, uint32_t *result)
{
	return op->loop(result, source_row(wave, sources, 0), source_row(wave, sources, 1),
			source_row(wave, sources, 2), wave, op);
}

static void spread_scalars(struct wave *wave, const struct instruction *inst, bool of_partner,
			   bool joined)
{
	const struct plain_sources *sources = &inst->plain[of_partner];
	const struct operation *op = of_partner ? inst->partner : inst->op;

	for_each_lane(index, sources->scalars) {
		unsigned int operand = (of_partner ? inst->upper : inst->src)[index].operand;

		for (int i = 0; i <= joined; i++) {
			const struct wave *owner = joined ? wave->runner->twins.each[i] : wave;

			spread(source_row(wave, sources, index) + i * MIN_LANES,
			       wave_scalar(owner, operand, op->src[index], inst->literal),
			       op->src[index], joined ? MIN_LANES : wave->lanes);
		}
	}
}

static enum step run_one(struct wave *wave, const struct instruction *inst, bool joined)
{
	uint64_t lanes = wave_exec(wave);
	uint32_t *result = fills_rows(lanes) && inst->op->dst != TYPE_BIT
				   ? wave_row(wave, inst->dst)
				   : (uint32_t *)wave->runner->results;

	spread_scalars(wave, inst, false, joined);
	compute(wave, inst->op, inst->plain, result);
	write_result(wave, inst, result, lanes, joined);
	return STEP_NEXT;
}

static enum step run_pair(struct wave *wave, const struct instruction *inst, bool joined)
{
	row_t *results = wave->runner->results;
	uint64_t lanes = wave_exec(wave);

	spread_scalars(wave, inst, false, joined);
	compute(wave, inst->op, &inst->plain[0], results[0]);
	spread_scalars(wave, inst, true, joined);
	compute(wave, inst->partner, &inst->plain[1], results[1]);
	row_write(wave_row(wave, inst->dst), results[0], lanes);
	row_write(wave_row(wave, inst->partner_dst), results[1], lanes);
	return STEP_NEXT;
}

VECTORISED_EXECUTOR(static, execute_plain)
{
	return has_plain_mode(wave, inst) ? run_one(wave, inst, false) : vector_execute(wave, inst);
}

static enum step execute_in_place(struct wave *wave, const struct instruction *inst)
{
	if (!fills_rows(wave_exec(wave)) || !has_plain_mode(wave, inst))
		return execute_plain(wave, inst);
	return compute(wave, inst->op, inst->plain, wave_row(wave, inst->dst));
}

/* For the usual kind of scalar source: one register. */
VECTORISED_EXECUTOR(static, execute_with_a_register)
{
	unsigned int index = __builtin_ctz(inst->plain->scalars);

	row_fill(source_row(wave, inst->plain, index), wave->sgpr[inst->src[index].operand],
		 MAX_LANES);
	return execute_in_place(wave, inst);
}

VECTORISED_EXECUTOR(static, execute_pair)
{
	if (wave->lanes != MIN_LANES || !has_plain_mode(wave, inst))
		return vector_execute_pair(wave, inst);
	return run_pair(wave, inst, false);
}

VECTORISED_EXECUTOR(static, execute_joined)
{
	return inst->partner ? run_pair(wave, inst, true) : run_one(wave, inst, true);
}

static enum step execute_joined_in_place(struct wave *both, const struct instruction *inst)
{
	if (wave_pair(both, REG_EXEC) != UINT64_MAX)
		return execute_joined(both, inst);
	return compute(both, inst->op, inst->plain, wave_row(both, inst->dst));
}

static void locate(struct isa_runner *runner, struct constants *constants, struct instruction *inst,
		   bool of_partner)
{
	const struct operation *op = of_partner ? inst->partner : inst->op;
	struct plain_sources *sources = &inst->plain[of_partner];

	*sources = (struct plain_sources){ 0 };
	for (int i = 0; i < 3; i++) {
		enum type type = op->src[i];
		unsigned int operand =
			type ? (of_partner ? inst->upper : inst->src)[i].operand : REG_VGPR;
		const uint32_t *rows = NULL;

		if (operand >= REG_VGPR) {
			sources->in_wave[i] = -1;
			sources->offset[i] = (operand - REG_VGPR) * sizeof(row_t);
			continue;
		}
		if (operand >= SCALAR_REGS && !operand_is_special(operand) && type != TYPE_BIT)
			rows = constant_rows(constants,
					     wave_scalar(NULL, operand, type, inst->literal));
		sources->offset[i] = (intptr_t)(rows ? rows : runner->operands[i][0]);
		sources->scalars |= !rows << i;
	}
}

/* A pair has no modifiers, and no floats but single ones. */
static executor *prepare_pair(struct isa_runner *runner, struct constants *constants,
			      struct instruction *inst)
{
	if ((inst->op->flags | inst->partner->flags) & FLUSH)
		return vector_execute_pair;
	if ((inst->op->dst | inst->partner->dst) & TYPE_FLOAT) {
		inst->plain_mode = 3U << MODE_DENORMALS_SINGLE;
		inst->mode_mask = inst->plain_mode | 3U << MODE_ROUND_SINGLE;
	}
	locate(runner, constants, inst, false);
	locate(runner, constants, inst, true);
	return BEST_VERSION(execute_pair, );
}

static bool spreads_one_register(const struct instruction *inst)
{
	unsigned int scalars = inst->plain->scalars, index = __builtin_ctz(scalars);

	return scalars == 1U << index && inst->src[index].operand < SCALAR_REGS &&
	       !type_is_wide(inst->op->src[index]);
}

executor *plain_prepare(struct isa_runner *runner, struct constants *constants,
			struct instruction *inst)
{
	const struct operation *op = inst->op;

	if (inst->is_scalar)
		return vector_execute_on_scalars;
	if (inst->partner)
		return prepare_pair(runner, constants, inst);
	if ((op->flags & (FLUSH | PACKED)) || inst->has_dpp || inst->clamp ||
	    inst->dst_part != PART_DWORD)
		return vector_execute;
	inst->plain_mode = denormal_mode(op, op->dst, KEEP_OUTPUT_DENORMALS);
	for (int i = 0; i < 3 && op->src[i]; i++) {
		if (is_modified(&inst->src[i]))
			return vector_execute;
		inst->plain_mode |= denormal_mode(op, op->src[i], KEEP_INPUT_DENORMALS);
	}
	inst->mode_mask = inst->plain_mode | MODE_INDEX_VGPRS |
			  (op->dst & TYPE_FLOAT ? 3U << rounding_field(op) : 0);
	locate(runner, constants, inst, false);

	if (op->dst == TYPE_BIT || (op->flags & CARRY))
		return BEST_VERSION(execute_plain, );
	if (!inst->plain->scalars)
		return execute_in_place;
	return spreads_one_register(inst) ? BEST_VERSION(execute_with_a_register, )
					  : BEST_VERSION(execute_plain, );
}

executor *plain_prepare_joined(const struct instruction *inst, executor *for_one)
{
	if (for_one == vector_execute || for_one == vector_execute_pair ||
	    for_one == vector_execute_on_scalars || (inst->op->flags & BY_LANE))
		return NULL;
	return for_one == execute_in_place ? execute_joined_in_place
					   : BEST_VERSION(execute_joined, );
}
