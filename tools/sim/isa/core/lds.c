// SPDX-License-Identifier: MIT
/* The local data share, and global wave sync. */
#include "isa/core/access.h"
#include "isa/core/host.h"

static void place(struct wave *wave, const struct instruction *inst, uint32_t offset,
		  uint32_t *addresses)
{
	const uint32_t *bases = wave_row(wave, inst->address);

	for_all_lanes(lane, wave->lanes) addresses[lane] = bases[lane] + offset;
}

VECTORISED_EXECUTOR(static, lds_access)
{
	const struct operation *op = inst->op;
	unsigned int unit = op->flags & STRIDE64 ? 64 * op->bytes : op->bytes;
	bool loads = op->flags & LOADS;
	row_t addresses[2];

	/*
	 * Both places come first, since a load may overwrite the address. Of two stores to one
	 * place, the first wins.
	 */
	place(wave, inst,
	      op->flags & TWICE ? bit_field(inst->offset, 0, 8) * unit : (uint32_t)inst->offset,
	      addresses[0]);
	if (op->flags & TWICE) {
		place(wave, inst, bit_field(inst->offset, 8, 8) * unit, addresses[1]);
		access_lds(wave, inst, loads ? inst->dst + op->bytes / 4 : inst->data[1],
			   addresses[1]);
	}
	access_lds(wave, inst, loads ? inst->dst : inst->data[0], addresses[0]);
	return STEP_NEXT;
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
	struct isa_gws *gws = wave->runner->env->gws;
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

#define ROW(name, size, kind, op_flags) \
	{ name, .bytes = (size), .detail = (kind), .flags = (op_flags), .execute = lds_access }
#define MOVE(name, size, flags) ROW(#name, size, 0, flags)

/* Each atomic has a twin that returns the old value, and comes in two sizes. */
#define TWINS(name, type, size, kind)                    \
	ROW(#name "_" type, size, kind, LOADS | STORES), \
		ROW(#name "_rtn_" type, size, kind, LOADS | STORES | RETURNS)
#define ATOMICS(name, letter, kind) \
	TWINS(name, #letter "32", 4, kind), TWINS(name, #letter "64", 8, kind)

const struct operation isa_lds_operations[] = {
	ATOMICS(ds_add, u, ATOMIC_ADD),
	ATOMICS(ds_sub, u, ATOMIC_SUB),
	ATOMICS(ds_rsub, u, ATOMIC_RSUB),
	ATOMICS(ds_inc, u, ATOMIC_INC),
	ATOMICS(ds_dec, u, ATOMIC_DEC),
	ATOMICS(ds_min, i, ATOMIC_SMIN),
	ATOMICS(ds_max, i, ATOMIC_SMAX),
	ATOMICS(ds_min, u, ATOMIC_UMIN),
	ATOMICS(ds_max, u, ATOMIC_UMAX),
	ATOMICS(ds_and, b, ATOMIC_AND),
	ATOMICS(ds_or, b, ATOMIC_OR),
	ATOMICS(ds_xor, b, ATOMIC_XOR),
	ATOMICS(ds_mskor, b, ATOMIC_MSKOR),
	ATOMICS(ds_cmpst, b, ATOMIC_CMPSTORE),
	ATOMICS(ds_cmpstore, b, ATOMIC_CMPSWAP),
	ATOMICS(ds_min, f, ATOMIC_FMIN),
	ATOMICS(ds_max, f, ATOMIC_FMAX),
	ATOMICS(ds_add, f, ATOMIC_FADD),
	TWINS(ds_pk_add, "f16", 4, ATOMIC_PK_FADD),
	TWINS(ds_pk_add, "bf16", 4, ATOMIC_PK_BFADD),
	ROW("ds_wrxchg_rtn_b32", 4, ATOMIC_SWAP, LOADS | STORES | RETURNS),
	ROW("ds_wrxchg_rtn_b64", 8, ATOMIC_SWAP, LOADS | STORES | RETURNS),
	MOVE(ds_write_b32, 4, STORES),
	MOVE(ds_write2_b32, 4, STORES | TWICE),
	MOVE(ds_write2st64_b32, 4, STORES | TWICE | STRIDE64),
	MOVE(ds_write_b8, 1, STORES),
	MOVE(ds_write_b16, 2, STORES),
	MOVE(ds_read_b32, 4, LOADS),
	MOVE(ds_read2_b32, 4, LOADS | TWICE),
	MOVE(ds_read2st64_b32, 4, LOADS | TWICE | STRIDE64),
	MOVE(ds_read_i8, 1, LOADS | SIGNED),
	MOVE(ds_read_u8, 1, LOADS),
	MOVE(ds_read_i16, 2, LOADS | SIGNED),
	MOVE(ds_read_u16, 2, LOADS),
	MOVE(ds_write_b64, 8, STORES),
	MOVE(ds_write2_b64, 8, STORES | TWICE),
	MOVE(ds_write2st64_b64, 8, STORES | TWICE | STRIDE64),
	MOVE(ds_write_b8_d16_hi, 1, STORES | HIGH),
	MOVE(ds_write_b16_d16_hi, 2, STORES | HIGH),
	MOVE(ds_read_u8_d16, 1, LOADS | LOW),
	MOVE(ds_read_u8_d16_hi, 1, LOADS | HIGH),
	MOVE(ds_read_i8_d16, 1, LOADS | SIGNED | LOW),
	MOVE(ds_read_i8_d16_hi, 1, LOADS | SIGNED | HIGH),
	MOVE(ds_read_u16_d16, 2, LOADS | LOW),
	MOVE(ds_read_u16_d16_hi, 2, LOADS | HIGH),
	MOVE(ds_read_b64, 8, LOADS),
	MOVE(ds_read2_b64, 8, LOADS | TWICE),
	MOVE(ds_read2st64_b64, 8, LOADS | TWICE | STRIDE64),
	MOVE(ds_write_b96, 12, STORES),
	MOVE(ds_write_b128, 16, STORES),
	MOVE(ds_read_b96, 12, LOADS),
	MOVE(ds_read_b128, 16, LOADS),
	{ "ds_gws_init", .detail = GWS_INIT, .execute = global_wave_sync },
	{ "ds_gws_sema_v", .detail = GWS_SIGNAL, .execute = global_wave_sync },
	{ "ds_gws_sema_p", .detail = GWS_WAIT, .execute = global_wave_sync },
	{ "ds_gws_barrier", .detail = GWS_BARRIER, .execute = global_wave_sync },
	{ 0 },
};
