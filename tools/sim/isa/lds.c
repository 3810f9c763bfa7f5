// SPDX-License-Identifier: MIT
/* The DS format: the local data share, and global wave sync. */
#include "access.h"

static void place(struct wave *wave, const struct instruction *inst, uint32_t offset,
		  struct places *places)
{
	const uint32_t *addresses = wave_row(wave, inst->address);

	places->in_lds = ALL_LANES;
	places->out_of_range = places->swizzled = 0;
	for (int lane = 0; lane < LANES; lane++)
		places->address[lane] = (uint32_t)(addresses[lane] + offset);
}

static enum step lds_access(struct wave *wave, const struct instruction *inst)
{
	const struct opcode *op = inst->op;
	unsigned int unit = op->flags & STRIDE64 ? 64 * op->bytes : op->bytes;
	struct instruction second;
	struct places places[2];

	if (!(op->flags & TWICE)) {
		place(wave, inst, inst->offset, &places[0]);
		return wave_access(wave, inst, &places[0]);
	}

	/* Both places come first, since the first load may overwrite the address. */
	for (int i = 0; i < 2; i++)
		place(wave, inst, bit_field(inst->offset, 8 * i, 8) * unit, &places[i]);
	second = *inst;
	second.dst += op->bytes / 4;
	second.data[0] = inst->data[1];
	wave_access(wave, inst, &places[0]);
	return wave_access(wave, &second, &places[1]);
}

enum gws_operation {
	GWS_INIT,
	GWS_SIGNAL,
	GWS_WAIT,
	GWS_BARRIER,
};

/* The count is of the waves still to come after the next; the last sets it for the next time. */
static enum step gws_barrier(struct wave *wave, struct isa_gws_resource *resource, uint32_t count)
{
	if (wave->at_gws_barrier) {
		wave->at_gws_barrier = wave->gws_releases == resource->releases;
	} else if (resource->count) {
		resource->count--;
		wave->at_gws_barrier = true;
		wave->gws_releases = resource->releases;
	} else {
		resource->count = count;
		resource->releases++;
	}
	return wave->at_gws_barrier ? STEP_BLOCKED : STEP_YIELD;
}

static enum step global_wave_sync(struct wave *wave, const struct instruction *inst)
{
	struct isa_gws *gws = wave->dispatch->env->gws;
	unsigned int id = (bit_field(wave->sgpr[REG_M0], 16, 6) + inst->offset) % ISA_GWS_RESOURCES;
	uint32_t value = wave_row(wave, inst->address)[wave_first_lane(wave)];

	if (!gws)
		return wave_exception(wave, TRAPSTS_MEMORY_VIOLATION);
	switch (inst->op->detail) {
	case GWS_INIT:
		gws->resource[id].count = value;
		return STEP_NEXT;
	case GWS_SIGNAL:
		gws->resource[id].count++;
		return STEP_NEXT;
	case GWS_WAIT:
		if (!gws->resource[id].count)
			return STEP_BLOCKED;
		gws->resource[id].count--;
		return STEP_NEXT;
	default:
		return gws_barrier(wave, &gws->resource[id], value);
	}
}

#define ROW(number, name, size, kind, op_flags)                                              \
	{                                                                                    \
		name, DS + (number), .bytes = (size), .detail = (kind), .flags = (op_flags), \
				     .execute = lds_access                                   \
	}
#define MOVE(number, name, size, flags) ROW(number, #name, size, 0, flags)

/* An atomic's twin that returns the old value is 32 further on, and the 64-bit ones are 64. */
#define ATOMIC(number, name, type, size, kind, flags)                      \
	ROW(number, #name "_" type, size, kind, LOADS | STORES | (flags)), \
		ROW((number) + 32, #name "_rtn_" type, size, kind,         \
		    LOADS | STORES | RETURNS | (flags))
#define ATOMICS(number, name, letter, kind)             \
	ATOMIC(number, name, #letter "32", 4, kind, 0), \
		ATOMIC((number) + 64, name, #letter "64", 8, kind, 0)

const struct opcode isa_lds_opcodes[] = {
	ATOMICS(0, ds_add, u, ATOMIC_ADD),
	ATOMICS(1, ds_sub, u, ATOMIC_SUB),
	ATOMICS(2, ds_rsub, u, ATOMIC_RSUB),
	ATOMICS(3, ds_inc, u, ATOMIC_INC),
	ATOMICS(4, ds_dec, u, ATOMIC_DEC),
	ATOMICS(5, ds_min, i, ATOMIC_SMIN),
	ATOMICS(6, ds_max, i, ATOMIC_SMAX),
	ATOMICS(7, ds_min, u, ATOMIC_UMIN),
	ATOMICS(8, ds_max, u, ATOMIC_UMAX),
	ATOMICS(9, ds_and, b, ATOMIC_AND),
	ATOMICS(10, ds_or, b, ATOMIC_OR),
	ATOMICS(11, ds_xor, b, ATOMIC_XOR),
	ATOMICS(12, ds_mskor, b, ATOMIC_MSKOR),
	ATOMICS(16, ds_cmpst, b, ATOMIC_CMPSTORE),
	ATOMICS(18, ds_min, f, ATOMIC_FMIN),
	ATOMICS(19, ds_max, f, ATOMIC_FMAX),
	ATOMIC(21, ds_add, "f32", 4, ATOMIC_FADD, 0),
	ATOMIC(92, ds_add, "f64", 8, ATOMIC_FADD, GFX90A),
	ROW(45, "ds_wrxchg_rtn_b32", 4, ATOMIC_SWAP, LOADS | STORES | RETURNS),
	ROW(109, "ds_wrxchg_rtn_b64", 8, ATOMIC_SWAP, LOADS | STORES | RETURNS),
	MOVE(13, ds_write_b32, 4, STORES),
	MOVE(14, ds_write2_b32, 4, STORES | TWICE),
	MOVE(15, ds_write2st64_b32, 4, STORES | TWICE | STRIDE64),
	MOVE(30, ds_write_b8, 1, STORES),
	MOVE(31, ds_write_b16, 2, STORES),
	MOVE(54, ds_read_b32, 4, LOADS),
	MOVE(55, ds_read2_b32, 4, LOADS | TWICE),
	MOVE(56, ds_read2st64_b32, 4, LOADS | TWICE | STRIDE64),
	MOVE(57, ds_read_i8, 1, LOADS | SIGNED),
	MOVE(58, ds_read_u8, 1, LOADS),
	MOVE(59, ds_read_i16, 2, LOADS | SIGNED),
	MOVE(60, ds_read_u16, 2, LOADS),
	MOVE(77, ds_write_b64, 8, STORES),
	MOVE(78, ds_write2_b64, 8, STORES | TWICE),
	MOVE(79, ds_write2st64_b64, 8, STORES | TWICE | STRIDE64),
	MOVE(84, ds_write_b8_d16_hi, 1, STORES | HIGH),
	MOVE(85, ds_write_b16_d16_hi, 2, STORES | HIGH),
	MOVE(86, ds_read_u8_d16, 1, LOADS | LOW),
	MOVE(87, ds_read_u8_d16_hi, 1, LOADS | HIGH),
	MOVE(88, ds_read_i8_d16, 1, LOADS | SIGNED | LOW),
	MOVE(89, ds_read_i8_d16_hi, 1, LOADS | SIGNED | HIGH),
	MOVE(90, ds_read_u16_d16, 2, LOADS | LOW),
	MOVE(91, ds_read_u16_d16_hi, 2, LOADS | HIGH),
	MOVE(118, ds_read_b64, 8, LOADS),
	MOVE(119, ds_read2_b64, 8, LOADS | TWICE),
	MOVE(120, ds_read2st64_b64, 8, LOADS | TWICE | STRIDE64),
	MOVE(222, ds_write_b96, 12, STORES),
	MOVE(223, ds_write_b128, 16, STORES),
	MOVE(254, ds_read_b96, 12, LOADS),
	MOVE(255, ds_read_b128, 16, LOADS),
	{ "ds_gws_init", DS + 153, .detail = GWS_INIT, .execute = global_wave_sync },
	{ "ds_gws_sema_v", DS + 154, .detail = GWS_SIGNAL, .execute = global_wave_sync },
	{ "ds_gws_sema_p", DS + 156, .detail = GWS_WAIT, .execute = global_wave_sync },
	{ "ds_gws_barrier", DS + 157, .detail = GWS_BARRIER, .execute = global_wave_sync },
	{ 0 },
};
