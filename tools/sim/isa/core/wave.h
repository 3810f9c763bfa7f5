// SPDX-License-Identifier: MIT
/* A wave, and what its instructions can reach: its group, its kernel and the thread that runs it.
 */
#pragma once

#include "isa/core/row.h"
#include "isa/core/target.h"

#define MAX_GROUP_ITEMS 1024
#define MAX_GROUP_WAVES (MAX_GROUP_ITEMS / MIN_LANES)
#define MAX_LDS_BYTES	65536
#define MAX_USER_SGPRS	32
#define ADDRESS_BITS	48
#define APERTURE_SIZE	(1ULL << 32)

/* The widest operand may start at the last register, so there are this many to spare. */
#define SPARE_REGS 32

/* The MODE register */
#define MODE_ROUND_SINGLE     0 /* the first bits of four two-bit fields */
#define MODE_ROUND_OTHER      2
#define MODE_DENORMALS_SINGLE 4
#define MODE_DENORMALS_OTHER  6
#define MODE_DX10_CLAMP	      (1U << 8)
#define MODE_IEEE	      (1U << 9)
#define MODE_TRAP_ON_WATCH    (1U << 19)
#define MODE_SATURATE	      (1U << 23) /* conversions to narrow floats do not overflow */
#define MODE_INDEX_VGPRS      (1U << 27)

/* The TRAPSTS register */
#define TRAPSTS_WATCH0		 (1U << 7)
#define TRAPSTS_MEMORY_VIOLATION (1U << 8)
#define TRAPSTS_WATCH1		 (1U << 12) /* then the other two */
#define TRAPSTS_HOST_TRAP	 (1U << 22)
#define TRAPSTS_WAVE_START	 (1U << 23)
#define TRAPSTS_WAVE_END	 (1U << 24)

#define HOST_TRAP (1U << 8) /* above a trap's id */

#define RSRC2_SCRATCH	 1U
#define RSRC2_GROUP_INFO (1U << 10)

/* What to run, whichever kind of packet asked for it. */
struct kernel {
	const struct target *target;
	uint64_t descriptor; /* 0 if there is none */
	uint64_t entry;
	uint32_t lanes; /* in a wave */
	uint32_t rsrc1; /* COMPUTE_PGM_RSRC1 */
	uint32_t rsrc2;
	uint32_t user_sgprs[MAX_USER_SGPRS];
	uint32_t first_group[3];
	uint64_t grid_size[3]; /* in work-items, from the first group on */
	uint32_t group_size[3];
	uint32_t lds_bytes;
	uint64_t scratch_address;
	uint32_t scratch_waves; /* how many waves the scratch memory has room for */
	uint32_t scratch_wave_bytes;
	uint32_t packet_index;
};

enum wave_state {
	WAVE_ENDED,
	WAVE_READY,
	WAVE_AT_BARRIER,
};

struct wave {
	struct isa_runner *runner; /* for this turn */
	const struct kernel *kernel;
	struct group *group;
	uint32_t *rows; /* its vector registers, MAX_LANES apart */
	enum wave_state state;
	unsigned int index; /* in the group */
	unsigned int lanes;
	uint64_t pc;
	bool scc;
	bool halted;
	bool in_trap;
	bool at_gws_barrier;
	uint32_t gws_releases; /* as the wave found them at that barrier */
	uint32_t mode;
	uint32_t trapsts;
	uint32_t pending_traps; /* TRAPSTS bits that the handler has yet to be entered for */
	uint32_t host_trap;	/* HOST_TRAP and an id, while one is pending */
	_Alignas(8) uint32_t sgpr[ALL_SCALAR_REGS];
};

/*
 * Waves of 32 are twins: the odd one has the upper half of the even one's rows. Where both are at
 * one instruction, a single pass over the rows serves them, as a wave of 64 that has only a mode,
 * EXEC and VCC of its own.
 */
struct twins {
	struct wave both;
	struct wave *each[2];
};

struct wave_room {
	struct wave wave;
	row_t rows[OPERAND_NONE - REG_VGPR + SPARE_REGS + 1];
};

/* A place for one work-group after another. */
struct group {
	uint64_t number; /* in the order of launching */
	uint32_t id[3];
	uint32_t size[3];
	unsigned int wave_count;
	unsigned int live_waves;
	unsigned int waiting_waves;
	struct wave *waves[MAX_GROUP_WAVES];
	_Alignas(64) uint8_t lds[MAX_LDS_BYTES];
};

#define KNOWN_SPANS 32
#define KNOWN_PAGES 64

struct isa_runner {
	/* Working space for one vector instruction. */
	row_t operands[3][2];
	row_t results[2];
	row_t carry;

	struct code *code;
	struct twins twins;

	/* These hold for one time slice. */
	const struct isa_env *env;
	struct isa_report *report;
	enum isa_status status; /* why an instruction failed */
	unsigned int span_count;
	struct isa_span spans[KNOWN_SPANS];
	struct isa_span pages[KNOWN_PAGES]; /* spans of one page, by its hash */
};

static inline const struct generation *wave_generation(const struct wave *wave)
{
	return wave->kernel->target->generation;
}

static inline uint64_t wave_pair(const struct wave *wave, unsigned int reg)
{
	return wave->sgpr[reg] | (uint64_t)wave->sgpr[reg + 1] << 32;
}

static inline void wave_set_pair(struct wave *wave, unsigned int reg, uint64_t value)
{
	wave->sgpr[reg] = value;
	wave->sgpr[reg + 1] = value >> 32;
}

/* A mask takes one scalar register for each 32 lanes. */
static inline uint64_t wave_mask(const struct wave *wave, unsigned int reg)
{
	return wave->lanes == MAX_LANES ? wave_pair(wave, reg) : wave->sgpr[reg];
}

static inline void wave_set_mask(struct wave *wave, unsigned int reg, uint64_t mask)
{
	if (wave->lanes == MAX_LANES)
		wave_set_pair(wave, reg, mask);
	else
		wave->sgpr[reg] = mask;
}

static inline uint64_t wave_exec(const struct wave *wave)
{
	return wave_mask(wave, REG_EXEC);
}

static inline uint32_t *wave_row(struct wave *wave, unsigned int reg)
{
	return wave->rows + (size_t)(reg - REG_VGPR) * MAX_LANES;
}

/* The lane that scalar uses of a vector register read. */
static inline unsigned int wave_first_lane(const struct wave *wave)
{
	return wave_exec(wave) ? __builtin_ctzll(wave_exec(wave)) : 0;
}

uint64_t wave_rare_scalar(const struct wave *wave, unsigned int operand, enum type type,
			  uint32_t literal);

/* Reads any operand that is not a vector register. */
static inline uint64_t wave_scalar(const struct wave *wave, unsigned int operand, enum type type,
				   uint32_t literal)
{
	if (operand < SCALAR_REGS)
		return type == TYPE_BIT	    ? wave_mask(wave, operand)
		       : type_is_wide(type) ? wave_pair(wave, operand)
					    : wave->sgpr[operand];
	if (operand <= OPERAND_64)
		return operand - OPERAND_ZERO;
	if (operand == OPERAND_LITERAL && !type_is_wide(type))
		return literal;
	return wave_rare_scalar(wave, operand, type, literal);
}

static inline enum step wave_jump(struct wave *wave, uint64_t address)
{
	wave->pc = address;
	return STEP_JUMP;
}

/* Gives a wave whose group is set up its first state. */
void wave_start(struct wave *wave, unsigned int scratch_slot);

/* Enter the trap handler. Without one, a trap is skipped and an exception ends the dispatch. */
enum step wave_trap(struct wave *wave, unsigned int cause);
enum step wave_exception(struct wave *wave, uint32_t trapsts);

/* Fails the dispatch with a message that names the instruction. */
executor wave_unmodelled;

__attribute__((format(printf, 4, 5))) enum isa_status isa_fail(struct isa_report *report,
							       enum isa_status status,
							       uint64_t address, const char *format,
							       ...);
