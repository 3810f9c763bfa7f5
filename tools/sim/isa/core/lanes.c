// SPDX-License-Identifier: MIT
/* Instructions that move values between lanes. */
#include <string.h>

#include "isa/core/dpp.h"

#define ROW_LANES 16

enum dpp_control {
	DPP_ROW_LEFT = 0x100, /* these three, and the last, add a distance or a lane */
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

bool dpp_move(const struct wave *wave, const struct dpp *dpp, const uint32_t *row, uint32_t *moved,
	      uint64_t *lanes)
{
	uint64_t exec = wave_exec(wave);

	*lanes = 0;
	for (unsigned int lane = 0; lane < wave->lanes; lane++) {
		int source = dpp_source(dpp->control, lane);
		bool has_value = source >= 0 && (exec >> source & 1);
		bool enabled = (dpp->row_mask >> lane / ROW_LANES & 1) &&
			       (dpp->bank_mask >> lane / 4 % 4 & 1);

		if (source == BAD_CONTROL)
			return false;
		moved[lane] = has_value ? row[source] : 0;
		if (enabled && (has_value || dpp->zero_fill))
			*lanes |= exec & 1ULL << lane;
	}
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
	bool backwards = inst->op->detail;
	row_t moved = { 0 };

	for_each_lane(lane, wave_exec(wave)) {
		unsigned int other =
			(wave_row(wave, inst->address)[lane] + inst->offset) / 4 % wave->lanes;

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
	{ "ds_swizzle_b32", TYPE_U32, .execute = swizzle },
	{ "ds_permute_b32", TYPE_U32, { TYPE_U32 }, .execute = permute },
	{ "ds_bpermute_b32", TYPE_U32, { TYPE_U32 }, .detail = 1, .execute = permute },
	{ 0 },
};
