// SPDX-License-Identifier: MIT
/*
 * An interpreter for gfx900 and gfx90a shaders. It starts no thread, takes no lock and reaches the
 * rest of the GPU only through struct isa_env.
 */
#ifndef SIM_ISA_H
#define SIM_ISA_H

#include <stdbool.h>
#include <stdint.h>

enum isa_target {
	ISA_GFX900,
	ISA_GFX90A,
};

/* An atomic asks for ISA_READ | ISA_WRITE. */
enum isa_access {
	ISA_READ = 1,
	ISA_WRITE = 2,
	ISA_EXECUTE = 4,
};

#define ISA_PAGE_SIZE	  4096
#define ISA_WATCH_POINTS  4
#define ISA_GWS_RESOURCES 64

/* Bits of isa_debug.traps, numbered as the driver's KFD_DBG_TRAP_MASK_* are. */
#define ISA_TRAP_ON_WATCH      (1U << 7)
#define ISA_TRAP_ON_WAVE_START (1U << 30)
#define ISA_TRAP_ON_WAVE_END   (1U << 31)

/* Numbered as the driver's KFD_DBG_TRAP_ADDRESS_WATCH_MODE_* are. */
enum isa_watch_mode {
	ISA_WATCH_READ,
	ISA_WATCH_NONREAD,
	ISA_WATCH_ATOMIC,
	ISA_WATCH_ALL,
};

struct isa_watch {
	bool valid;
	enum isa_watch_mode mode;
	uint64_t address;
	uint32_t mask; /* the low address bits that must match; the high ones always must */
};

/* What a debugger has asked for; all zeros without one. */
struct isa_debug {
	bool attached;
	bool halt_new_waves;
	uint32_t traps;
	struct isa_watch watch[ISA_WATCH_POINTS];
};

/* A GPU's global wave sync unit, shared by its dispatches. It starts as zeros. */
struct isa_gws {
	struct isa_gws_resource {
		uint32_t count;
		uint32_t releases;
	} resource[ISA_GWS_RESOURCES];
};

/* The queue, process and GPU around a dispatch. All but the target may change between slices. */
struct isa_env {
	enum isa_target target;
	void *context;
	/*
	 * Returns the host address of the GPU page at @page, and in @length the bytes from there on
	 * (whole pages) that are contiguous and allow @access; or NULL for a fault. The answer must
	 * hold until the isa_*() call that asked returns.
	 */
	void *(*translate)(void *context, uint64_t page, unsigned int access, uint64_t *length);
	/* s_sendmsg(MSG_INTERRUPT) with M0: an event id; if @privileged, maybe exceptions << 10. */
	void (*interrupt)(void *context, uint32_t payload, bool privileged);
	/* The GPU's clock counter, for s_memtime and s_memrealtime. */
	uint64_t (*clock)(void *context);

	uint64_t lds_aperture; /* where flat addresses reach LDS and scratch; 4 GiB each */
	uint64_t scratch_aperture;
	uint32_t doorbell_id;
	uint32_t shader_engines;
	uint64_t cu_mask;    /* the compute units that the queue may use, dealt over the engines */
	struct isa_gws *gws; /* NULL unless the queue was given GWS */
	uint64_t trap_handler; /* from SET_TRAP_HANDLER, or 0; the driver's own one is built in */
	uint64_t trap_memory;
	struct isa_debug debug;
};

enum isa_status {
	ISA_DONE,
	ISA_RUNNING, /* the slice is used up */
	ISA_WAITING, /* every wave is halted, asleep or blocked: call again, but in no hurry */
	ISA_NEEDS_SCRATCH, /* have the runtime grow the queue's scratch, then start again */
	ISA_MEMORY_FAULT,  /* running again retries the access */
	ISA_ILLEGAL,	   /* an instruction that is unknown or not modelled */
	ISA_TRAPPED, /* an exception that no trap handler takes; s_trap without one is skipped */
	ISA_INVALID, /* a dispatch that the hardware would refuse */
	ISA_NO_MEMORY,
};

/* Why an ISA_INVALID dispatch is so, as the code that a queue's inactive signal carries. */
enum isa_invalid {
	ISA_INVALID_DIMENSIONS = 2,
	ISA_INVALID_GROUP_MEMORY = 4,
	ISA_INVALID_CODE = 8,
	ISA_INVALID_GROUP_SIZE = 64,
};

/* Filled in for ISA_MEMORY_FAULT and every status after it. */
struct isa_report {
	uint64_t address; /* of the faulting byte, or else of the instruction */
	unsigned int access;
	enum isa_invalid invalid;
	char message[128]; /* one line, without a newline */
};

/* SET_SH_REG's offset of COMPUTE_DISPATCH_INITIATOR, and how many registers follow from it. */
#define ISA_COMPUTE_REG_BASE 0x200
#define ISA_COMPUTE_REGS     0x80

struct isa_dispatch;

/* Finds the target for a topology's gfx_target_version; false if it is not modelled. */
bool isa_target_find(uint32_t gfx_target_version, enum isa_target *target);

/*
 * Both ways to start return ISA_RUNNING and set @dispatch, or else say why not.
 *
 * @regs are the queue's COMPUTE_* registers; @body is DISPATCH_DIRECT's: x, y, z and initiator.
 */
enum isa_status isa_start_pm4(const struct isa_env *env, const uint32_t regs[ISA_COMPUTE_REGS],
			      const uint32_t body[4], struct isa_dispatch **dispatch,
			      struct isa_report *report);

/* @packet and @queue (an amd_queue_t) are GPU addresses; @index is the packet's read index. */
enum isa_status isa_start_aql(const struct isa_env *env, uint64_t packet, uint64_t queue,
			      uint64_t index, struct isa_dispatch **dispatch,
			      struct isa_report *report);

/* Runs about @budget wave instructions; ten thousand take in the order of a millisecond. */
enum isa_status isa_run(struct isa_dispatch *dispatch, const struct isa_env *env,
			unsigned int budget, struct isa_report *report);

/* Where a wave stands, for PC sampling. */
struct isa_sample {
	uint64_t pc;
	uint64_t exec;
	uint32_t group_id[3];
	uint32_t wave_in_group;
	uint32_t hw_id;
};

/* Describes up to @capacity of the waves in flight, and returns how many there are. */
unsigned int isa_waves(const struct isa_dispatch *dispatch, struct isa_sample *samples,
		       unsigned int capacity);

/* Sends one running wave, each in its turn, to the trap handler with a host trap. */
void isa_host_trap(struct isa_dispatch *dispatch, uint8_t trap_id);

/* Ends a dispatch in any state. NULL is allowed. */
void isa_free(struct isa_dispatch *dispatch);

#endif
