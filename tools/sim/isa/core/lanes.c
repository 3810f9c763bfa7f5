// SPDX-License-Identifier: MIT
/* Instructions that move values between lanes. */
#include <string.h>

#include "isa/core/dpp.h"

#define ROW_LANES 16

enum dpp_control {
	DPP_ROW_LEFT = 0x100, /* these three, and the last two, add a distance or a lane */
	DPP_ROW_RIGHT = 0x110,
	DPP_ROW_ROTATE = 0x120,
	DPP_WAVE_LEFT = 0x130,
	DPP_WAVE_ROTATE_LEFT = 0x134,
	DPP_WAVE_RIGHT = 0x138,
	DPP_WAVE_ROTATE_RIGHT = 0x13c,
	DPP_ROW_MIRROR = 0x140,
	DPP_HALF_ROW_MIRROR = 0x141,
	DPP_BROADCAST_15 = 0x142,
	DPP_BROADCAST_31 = 0x143,
	DPP_ROW_BROADCAST = 0x150,
	DPP_ROW_XOR = 0x160,
};

enum {
	NO_LANE = -1,
	BAD_CONTROL = -2
};

static int quad_source(unsigned int pattern, int lane)
{
	return (lane & ~3) | bit_field(pattern, 2 * (lane & 3), 2);
}

static int dpp_source(unsigned int control, int lane)
{
	int column = lane % ROW_LANES, row = lane - column, amount = control % ROW_LANES;

	if (control < DPP_ROW_LEFT)
		return quad_source(control, lane);
	switch (control - amount) {
	case DPP_ROW_LEFT:
		return column + amount < ROW_LANES ? lane + amount : NO_LANE;
	case DPP_ROW_RIGHT:
		return column >= amount ? lane - amount : NO_LANE;
	case DPP_ROW_ROTATE:
		return row + (column + ROW_LANES - amount) % ROW_LANES;
	case DPP_ROW_BROADCAST:
		return row + amount;
	case DPP_ROW_XOR:
		return lane ^ amount;
	}
	switch (control) {
	case DPP_WAVE_LEFT:
		return lane + 1 < MAX_LANES ? lane + 1 : NO_LANE;
	case DPP_WAVE_ROTATE_LEFT:
		return (lane + 1) % MAX_LANES;
	case DPP_WAVE_RIGHT:
		return lane ? lane - 1 : NO_LANE;
	case DPP_WAVE_ROTATE_RIGHT:
		return (lane + MAX_LANES - 1) % MAX_LANES;
	case DPP_ROW_MIRROR:
		return lane ^ 15;
	case DPP_HALF_ROW_MIRROR:
		return lane ^ 7;
	case DPP_BROADCAST_15:
		return row ? row - 1 : NO_LANE;
	case DPP_BROADCAST_31:
		return lane > 31 ? 31 : NO_LANE;
	default:
		return BAD_CONTROL;
	}
}

/* Each lane reads the one that @sources names. Returns the lanes that then take part. */
static uint64_t gather(const struct wave *wave, const struct dpp *dpp, const int *sources,
		       const uint32_t *row, uint32_t *moved)
{
	uint64_t exec = wave_exec(wave), readable = dpp->reads_inactive ? UINT64_MAX : exec,
		 lanes = 0;

	for (unsigned int lane = 0; lane < wave->lanes; lane++) {
		bool has_value = sources[lane] >= 0 && (readable >> sources[lane] & 1);
		bool enabled = (dpp->row_mask >> lane / ROW_LANES & 1) &&
			       (dpp->bank_mask >> lane / 4 % 4 & 1);

		moved[lane] = has_value ? row[sources[lane]] : 0;
		if (enabled && (has_value || dpp->zero_fill))
			lanes |= exec & 1ULL << lane;
	}
	return lanes;
}

bool dpp_move(const struct wave *wave, const struct dpp *dpp, const uint32_t *row, uint32_t *moved,
	      uint64_t *lanes)
{
	int sources[MAX_LANES];

	for (unsigned int lane = 0; lane < wave->lanes; lane++) {
		sources[lane] =
			dpp->in_eights
				? (int)((lane & ~7U) | bit_field(dpp->control, lane % 8 * 3, 3))
				: dpp_source(dpp->control, lane);
		if (sources[lane] == BAD_CONTROL)
			return false;
	}
	*lanes = gather(wave, dpp, sources, row, moved);
	return true;
}

static uint32_t read_source(struct wave *wave, const struct instruction *inst, int index,
			    unsigned int lane)
{
	unsigned int operand = inst->src[index].operand;

	if (operand >= REG_VGPR)
		return wave_row(wave, operand)[lane];
	return wave_scalar(wave, operand, TYPE_U32, inst->literal);
}

static unsigned int chosen_lane(struct wave *wave, const struct instruction *inst)
{
	return inst->op->src[1] ? read_source(wave, inst, 1, 0) % wave->lanes
				: wave_first_lane(wave);
}

static enum step read_lane(struct wave *wave, const struct instruction *inst)
{
	wave->sgpr[inst->dst] = read_source(wave, inst, 0, chosen_lane(wave, inst));
	return STEP_NEXT;
}

static enum step write_lane(struct wave *wave, const struct instruction *inst)
{
	wave_row(wave, inst->dst)[chosen_lane(wave, inst)] = read_source(wave, inst, 0, 0);
	return STEP_NEXT;
}

static enum step swap_registers(struct wave *wave, const struct instruction *inst)
{
	unsigned int other = inst->src[0].operand;
	row_t saved;

	if (other < REG_VGPR)
		return wave_unmodelled(wave, inst);
	if (other != inst->dst) {
		memcpy(saved, wave_row(wave, inst->dst), sizeof(saved));
		row_write(wave_row(wave, inst->dst), wave_row(wave, other), wave_exec(wave));
		row_write(wave_row(wave, other), saved, wave_exec(wave));
	}
	return STEP_NEXT;
}

/* Two scalars hold four bits for each lane of a row. The detail leads to the neighbouring row. */
static enum step permute_rows(struct wave *wave, const struct instruction *inst)
{
	uint64_t columns = read_source(wave, inst, 1, 0) | (uint64_t)read_source(wave, inst, 2, 0)
								   << 32;
	int sources[MAX_LANES];
	row_t moved = { 0 };

	for (unsigned int lane = 0; lane < wave->lanes; lane++)
		sources[lane] = ((lane - lane % ROW_LANES) ^ inst->op->detail) +
				bit_field(columns, lane % ROW_LANES * 4, 4);
	row_write(wave_row(wave, inst->dst), moved,
		  gather(wave, &inst->dpp, sources, wave_row(wave, inst->src[0].operand), moved));
	return STEP_NEXT;
}

/* In a wave of 32 it does nothing. */
static enum step swap_halves(struct wave *wave, const struct instruction *inst)
{
	row_t moved;

	for (unsigned int lane = 0; lane < MAX_LANES; lane++)
		moved[lane] = read_source(wave, inst, 0, lane ^ MIN_LANES);
	row_write(wave_row(wave, inst->dst), moved, wave->lanes == MAX_LANES ? wave_exec(wave) : 0);
	return STEP_NEXT;
}

enum indexed {
	INDEXED_SOURCE = 1,
	INDEXED_DESTINATION = 2,
};

/* A move with M0 added to registers' numbers. Past the last, it reads v0 and writes nothing. */
static enum step move_indexed(struct wave *wave, const struct instruction *inst)
{
	uint64_t index = wave->sgpr[REG_M0];
	uint64_t to = inst->dst + (inst->op->detail & INDEXED_DESTINATION ? index : 0);
	struct instruction move = *inst;

	if (inst->op->detail & INDEXED_SOURCE)
		move.src[0].operand = move.src[0].operand + index < REG_AGPR
					      ? move.src[0].operand + index
					      : REG_VGPR;
	move.dst = to < REG_AGPR ? to : REG_SPARE;
	for_each_lane(lane, wave_exec(wave))
		wave_row(wave, move.dst)[lane] = read_source(wave, &move, 0, lane);
	return STEP_NEXT;
}

/* An inactive lane reads as zero. */
static uint32_t active_value(struct wave *wave, unsigned int reg, unsigned int lane)
{
	return wave_exec(wave) >> lane & 1 ? wave_row(wave, reg)[lane] : 0;
}

static enum step swizzle(struct wave *wave, const struct instruction *inst)
{
	const unsigned int quad_mode = 0x8000, rotate_and_fft_modes = 0xc000;
	unsigned int pattern = inst->offset;
	row_t moved = { 0 };

	if (pattern >= rotate_and_fft_modes)
		return wave_unmodelled(wave, inst);
	for (unsigned int lane = 0; lane < wave->lanes; lane++) {
		unsigned int masked =
			((lane & bit_field(pattern, 0, 5)) | bit_field(pattern, 5, 5)) ^
			bit_field(pattern, 10, 5);
		unsigned int source = pattern & quad_mode ? (unsigned int)quad_source(pattern, lane)
							  : (lane & 32) | masked;

		moved[lane] = active_value(wave, inst->address, source);
	}
	row_write(wave_row(wave, inst->dst), moved, wave_exec(wave));
	return STEP_NEXT;
}

/* Each lane names another by a byte address: the one to send to, or backwards, to take from. */
static enum step permute(struct wave *wave, const struct instruction *inst)
{
	unsigned int reach = wave_generation(wave)->has_wave32 ? MIN_LANES : MAX_LANES;
	bool backwards = inst->op->detail;
	row_t moved = { 0 };

	for_each_lane(lane, wave_exec(wave)) {
		unsigned int other =
			(lane & -reach) |
			((wave_row(wave, inst->address)[lane] + inst->offset) / 4 & (reach - 1));

		if (backwards)
			moved[lane] = active_value(wave, inst->data[0], other);
		else
			moved[other] = wave_row(wave, inst->data[0])[lane];
	}
	row_write(wave_row(wave, inst->dst), moved, wave_exec(wave));
	return STEP_NEXT;
}

const struct operation isa_lane_operations[] = {
	{ "v_readfirstlane_b32", TYPE_U32, { TYPE_U32 }, .flags = TO_SCALAR, .execute = read_lane },
	{ "v_readlane_b32",
	  TYPE_U32,
	  { TYPE_U32, TYPE_U32 },
	  .flags = TO_SCALAR,
	  .execute = read_lane },
	{ "v_writelane_b32", TYPE_U32, { TYPE_U32, TYPE_U32 }, .execute = write_lane },
	{ "v_swap_b32", TYPE_U32, { TYPE_U32 }, .execute = swap_registers },
	{ "v_permlane16_b32",
	  TYPE_U32,
	  { TYPE_U32, TYPE_U32, TYPE_U32 },
	  .flags = PERMUTES,
	  .execute = permute_rows },
	{ "v_permlanex16_b32",
	  TYPE_U32,
	  { TYPE_U32, TYPE_U32, TYPE_U32 },
	  .detail = ROW_LANES,
	  .flags = PERMUTES,
	  .execute = permute_rows },
	{ "v_permlane64_b32", TYPE_U32, { TYPE_U32 }, .execute = swap_halves },
	{ "v_movrels_b32",
	  TYPE_U32,
	  { TYPE_U32 },
	  .detail = INDEXED_SOURCE,
	  .execute = move_indexed },
	{ "v_movreld_b32",
	  TYPE_U32,
	  { TYPE_U32 },
	  .detail = INDEXED_DESTINATION,
	  .execute = move_indexed },
	{ "v_movrelsd_b32",
	  TYPE_U32,
	  { TYPE_U32 },
	  .detail = INDEXED_SOURCE | INDEXED_DESTINATION,
	  .execute = move_indexed },
	{ "ds_swizzle_b32", TYPE_U32, .execute = swizzle },
	{ "ds_permute_b32", TYPE_U32, { TYPE_U32 }, .execute = permute },
	{ "ds_bpermute_b32", TYPE_U32, { TYPE_U32 }, .detail = 1, .execute = permute },
	{ 0 },
};
