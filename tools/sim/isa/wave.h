// SPDX-License-Identifier: MIT
/* The state of a dispatch, its work-groups and their waves. */
#pragma once

#include "instruction.h"

#define LANES		64
#define ALL_LANES	UINT64_MAX
#define MAX_GROUP_WAVES 16
#define MAX_LDS_BYTES	65536
#define MAX_USER_SGPRS	32
#define ADDRESS_BITS	48
#define APERTURE_SIZE	(1ULL << 32)

/* The widest operand may start at the last register, so both files have this many to spare. */
#define SPARE_REGS 16

#define for_each_lane(lane, mask)                                                               \
	for (uint64_t left_ = (mask), (lane); left_ && ((lane) = __builtin_ctzll(left_), true); \
	     left_ &= left_ - 1)

/* The MODE register */
#define MODE_ROUND_SINGLE     0 /* the first bits of four two-bit fields */
#define MODE_ROUND_OTHER      2
#define MODE_DENORMALS_SINGLE 4
#define MODE_DENORMALS_OTHER  6
#define MODE_DX10_CLAMP	      (1U << 8)
#define MODE_IEEE	      (1U << 9)
#define MODE_TRAP_ON_WATCH    (1U << 19)
#define MODE_INDEX_VGPRS      (1U << 27)

/* The TRAPSTS register */
#define TRAPSTS_WATCH0		 (1U << 7)
#define TRAPSTS_MEMORY_VIOLATION (1U << 8)
#define TRAPSTS_WATCH1		 (1U << 12) /* then the other two */
#define TRAPSTS_WAVE_START	 (1U << 23)
#define TRAPSTS_WAVE_END	 (1U << 24)

#define HOST_TRAP (1U << 8) /* above a trap's id */

/* One 32-bit register, across the lanes. */
typedef uint32_t row_t[LANES];

enum wave_state {
	WAVE_ENDED,
	WAVE_READY,
	WAVE_AT_BARRIER,
};

struct wave {
	struct isa_dispatch *dispatch;
	struct group *group;
	enum wave_state state;
	uint64_t pc;
	uint64_t next_pc; /* where the current instruction leads */
	bool scc;
	bool halted;
	bool in_trap;
	bool at_gws_barrier;
	uint32_t gws_releases; /* as the wave found them at that barrier */
	uint32_t mode;
	uint32_t trapsts;
	uint32_t pending_traps; /* TRAPSTS bits that the handler has yet to be entered for */
	uint32_t host_trap;	/* HOST_TRAP and an id, while one is pending */
	uint32_t hw_id;
	uint32_t sgpr[SCALAR_REGS + SPARE_REGS];
	row_t vgpr[OPERAND_NONE - REG_VGPR + SPARE_REGS];
};

/* A place for one work-group after another. */
struct group {
	uint32_t id[3];
	unsigned int wave_count;
	unsigned int live_waves;
	unsigned int waiting_waves;
	struct wave *waves[MAX_GROUP_WAVES];
	_Alignas(8) uint8_t lds[];
};

/* What to run, whichever kind of packet asked for it. */
struct kernel {
	uint64_t entry;
	uint32_t rsrc1; /* COMPUTE_PGM_RSRC1 */
	uint32_t rsrc2;
	uint32_t user_sgprs[MAX_USER_SGPRS];
	uint32_t first_group[3];
	uint64_t grid_size[3]; /* in work-items, from the first group on */
	uint32_t group_size[3];
	uint32_t lds_bytes;
	uint32_t scratch_waves; /* how many waves the scratch memory has room for */
	uint32_t scratch_wave_bytes;
	uint32_t packet_index;
};

#define RSRC2_SCRATCH 1U

/* GPU addresses that env->translate() has answered for during this slice. */
struct translation {
	uint64_t start;
	uint64_t length;
	uint8_t *host;
	unsigned int access;
};

struct decoded {
	uint64_t pc;
	uint64_t slice; /* code may change, or be unmapped, between slices */
	struct instruction inst;
};

#define TRANSLATIONS	   64
#define DECODED_CACHE_SIZE 1024

/* A source operand. Only 64-bit types have the second row. */
struct lane_source {
	const uint32_t *low;
	const uint32_t *high;
};

struct lane_inputs {
	struct lane_source src[3];
	unsigned int octets; /* lanes from 8 * octets on are inactive, and need no result */
	unsigned int detail;
	bool ieee;
	uint64_t vcc;
};

/* Integers of any size fill both rows, so that their carry and saturation can be found later. */
struct lane_results {
	row_t low;
	row_t high;
	row_t carry;
};

struct isa_dispatch {
	struct kernel kernel;

	uint32_t next_group[3]; /* counted from the first */
	bool all_launched;
	uint64_t launched;
	unsigned int slot_count;
	unsigned int slot_limit;
	unsigned int live_groups;
	unsigned int turn;   /* the slot that runs next */
	bool round_was_busy; /* some wave did more than wait */
	bool round_ended_a_group;
	unsigned int host_trap_position;
	uint32_t host_trap; /* for the next wave to start, since short ones end within a slice */

	/* These hold for one slice. */
	const struct isa_env *env;
	struct isa_report *report;
	enum isa_status failure;
	uint64_t slice;
	struct translation translations[TRANSLATIONS];
	struct decoded decoded[DECODED_CACHE_SIZE];

	/* Working space for one vector instruction. */
	row_t operands[3][2];
	struct lane_results results[2];

	struct group *slots[];
};

static inline uint64_t wave_pair(const struct wave *wave, unsigned int reg)
{
	return wave->sgpr[reg] | (uint64_t)wave->sgpr[reg + 1] << 32;
}

static inline void wave_set_pair(struct wave *wave, unsigned int reg, uint64_t value)
{
	wave->sgpr[reg] = value;
	wave->sgpr[reg + 1] = value >> 32;
}

static inline uint64_t wave_exec(const struct wave *wave)
{
	return wave_pair(wave, REG_EXEC);
}

static inline uint32_t *wave_row(struct wave *wave, unsigned int reg)
{
	return wave->vgpr[reg - REG_VGPR];
}

static inline uint64_t wave_lane_pair(struct wave *wave, unsigned int reg, unsigned int lane)
{
	return wave_row(wave, reg)[lane] | (uint64_t)wave_row(wave, reg + 1)[lane] << 32;
}

/* The lane that scalar uses of a vector register read. */
static inline unsigned int wave_first_lane(const struct wave *wave)
{
	return wave_exec(wave) ? __builtin_ctzll(wave_exec(wave)) : 0;
}

/* dispatch.c */
enum isa_status isa_dispatch_create(const struct kernel *kernel, const struct isa_env *env,
				    struct isa_dispatch **dispatch, struct isa_report *report);
__attribute__((format(printf, 4, 5))) enum isa_status isa_fail(struct isa_report *report,
							       enum isa_status status,
							       uint64_t address, const char *format,
							       ...);

/* wave.c */
void wave_start(struct wave *wave, unsigned int index, const uint32_t size[3],
		unsigned int scratch_slot);
/* Runs the wave until it stops by itself or has used up @budget, which it counts down. */
enum step wave_run(struct wave *wave, unsigned int *budget);
enum step wave_unmodelled(struct wave *wave, const struct instruction *inst);

/* trap.c */
enum step wave_trap(struct wave *wave, unsigned int cause);
enum step wave_exception(struct wave *wave, uint32_t trapsts);
uint32_t wave_status(const struct wave *wave);
void wave_set_status(struct wave *wave, uint32_t status);

/* scalar.c: any operand that is not a vector register */
uint64_t wave_scalar(const struct wave *wave, unsigned int operand, enum type type,
		     uint32_t literal);

/* vector.c */
enum step wave_vector_alu(struct wave *wave, const struct instruction *inst);
void wave_write_row(struct wave *wave, unsigned int reg, const uint32_t *values, uint64_t lanes);

/* lanes.c: moves @row's values between lanes, and returns those that take part; false if invalid */
bool wave_dpp(const struct dpp *dpp, const uint32_t *row, uint32_t *moved, uint64_t exec,
	      uint64_t *lanes);
