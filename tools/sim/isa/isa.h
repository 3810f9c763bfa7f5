// SPDX-License-Identifier: MIT
/*
 * An interpreter for shaders. It starts no thread, takes no lock and reaches the rest of the GPU
 * only through struct isa_env.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum isa_target {
	ISA_GFX900,
	ISA_GFX90A,
	ISA_GFX942,
	ISA_GFX1100,
	ISA_GFX1151,
	ISA_TARGETS,
};

/* The host's vector instructions. Only a NaN's sign and payload may depend on them. */
enum isa_vectors {
	ISA_BASELINE,
	ISA_AVX2,
	ISA_AVX512,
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

/* A GPU's global wave sync unit, which starts as zeros. Only one thread may use it at a time. */
struct isa_gws {
	struct isa_gws_resource {
		uint32_t count;
		uint32_t releases;
	} resource[ISA_GWS_RESOURCES];
};

/* GPU addresses [address, address + size) are the bytes at @host, in whole pages. */
struct isa_span {
	uint64_t address;
	uint64_t size;
	uint8_t *host;
	unsigned int access;
};

/* The queue, process and GPU around a dispatch. All but the target may change between slices. */
struct isa_env {
	enum isa_target target;
	void *context;
	/* Once this is set, the slice ends within a wave's turn. */
	const atomic_bool *preempted;
	/*
	 * Finds a span around @address that allows at least @access, and holds until the isa_*()
	 * call that asked returns. Fails for a fault, or after setting @preempted: then no earlier
	 * answer is used again either, and none is after an interrupt() that sets it.
	 */
	bool (*translate)(void *context, uint64_t address, unsigned int access,
			  struct isa_span *span);
	/* s_sendmsg(MSG_INTERRUPT) with M0: an event id; if @privileged, maybe exceptions << 10. */
	void (*interrupt)(void *context, uint32_t payload, bool privileged);
	/* The GPU's clock counter, for s_memtime and s_memrealtime. */
	uint64_t (*clock)(void *context);

	uint64_t lds_aperture; /* where flat addresses reach LDS and scratch; 4 GiB each */
	uint64_t scratch_aperture;
	uint32_t doorbell_id;
	uint32_t shader_engines;
	uint32_t xccs;
	uint64_t cu_mask;    /* the compute units that the queue may use, dealt over the engines */
	struct isa_gws *gws; /* NULL unless the queue was given GWS */
	uint64_t trap_handler; /* from SET_TRAP_HANDLER, or 0; the driver's own one is built in */
	uint64_t trap_memory;
	bool sram_ecc;
	struct isa_debug debug;

	/* Waves run in a random order that depends only on @seed. */
	bool seeded;
	uint64_t seed;
};

enum isa_status {
	ISA_DONE,
	ISA_RUNNING,	   /* the slice is used up, or preempted */
	ISA_WAITING,	   /* no wave that is free can go on: call again, but in no hurry */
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

/* Filled in for ISA_NEEDS_SCRATCH and every status after it. */
struct isa_report {
	uint64_t address; /* of the faulting byte, or else of the instruction */
	unsigned int access;
	enum isa_invalid invalid;
	unsigned int lanes;  /* in the waves that need scratch */
	uint64_t descriptor; /* of the kernel, for ISA_ILLEGAL; 0 if it has none */
	char message[128];   /* one line, without a newline */
};

/* SET_SH_REG's offset of COMPUTE_DISPATCH_INITIATOR, and how many registers follow from it. */
#define ISA_COMPUTE_REG_BASE 0x200
#define ISA_COMPUTE_REGS     0x80

/* Finds the target for a topology's gfx_target_version; false if it is not modelled. */
bool isa_target_find(uint32_t gfx_target_version, enum isa_target *target);

/* Uses the best that the host has, up to @widest, and returns that. Call it before making runners.
 */
enum isa_vectors isa_use_vectors(enum isa_vectors widest);

/*
 * A dispatch holds the waves of one kernel after another. A runner is what one thread needs to run
 * them, such as its decoded instructions. Creating gives NULL without memory; destroying takes
 * NULL.
 */
struct isa_dispatch *isa_dispatch_create(void);
void isa_dispatch_destroy(struct isa_dispatch *dispatch);
struct isa_runner *isa_runner_create(void);
void isa_runner_destroy(struct isa_runner *runner);

/*
 * Both ways to start a kernel return ISA_RUNNING, or else say why not.
 *
 * @regs are the queue's COMPUTE_* registers; @body is DISPATCH_DIRECT's: x, y, z and initiator.
 */
enum isa_status isa_start_pm4(struct isa_dispatch *dispatch, const struct isa_env *env,
			      const uint32_t regs[ISA_COMPUTE_REGS], const uint32_t body[4],
			      struct isa_report *report);

/* @packet and @queue (an amd_queue_t) are GPU addresses; @index is the packet's read index. */
enum isa_status isa_start_aql(struct isa_dispatch *dispatch, const struct isa_env *env,
			      uint64_t packet, uint64_t queue, uint64_t index,
			      struct isa_report *report);

/*
 * Runs a time slice of about @budget wave instructions. Several threads may do so at once, and the
 * next three functions may be called meanwhile.
 */
enum isa_status isa_run(struct isa_dispatch *dispatch, struct isa_runner *runner,
			const struct isa_env *env, unsigned int budget, struct isa_report *report);

/* How many threads the rest of the kernel has work for. */
unsigned int isa_useful_threads(const struct isa_dispatch *dispatch);

/* How many waves are in flight. */
unsigned int isa_waves(const struct isa_dispatch *dispatch);

/* Sends the next wave that gets a turn to the trap handler, with a host trap. */
void isa_host_trap(struct isa_dispatch *dispatch, uint8_t trap_id);

/* Ends the kernel, in any state, once no thread runs it. Then another can start. */
void isa_finish(struct isa_dispatch *dispatch);

/* Looks for the symbol of the kernel at @descriptor, in the code object around it. */
bool isa_kernel_name(const struct isa_env *env, uint64_t descriptor, char *name, size_t size);
