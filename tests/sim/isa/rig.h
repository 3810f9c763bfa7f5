// SPDX-License-Identifier: MIT
/* A GPU with just enough around the interpreter: some memory, a queue and a packet. */
#pragma once

#include <stdio.h>

#include "support/suite.h"
#include "toolchain.h"

#define KIB 1024

/* The GPU sees this at RIG_ADDRESS, which is no host address. */
struct rig_memory {
	uint8_t descriptor[256];
	uint8_t code[4096 * KIB - 256];
	uint8_t trap_handler[4 * KIB];
	uint32_t data[64 * KIB];
	uint8_t scratch[4096 * KIB];
	struct {
		uint8_t unused[140];
		uint32_t tmpring_size;
		uint32_t scratch_descriptor[4];
		uint64_t scratch_address;
	} queue;
	struct {
		uint16_t header;
		uint16_t dimensions;
		uint16_t group_size[4];
		uint32_t grid_size[3];
		uint32_t private_bytes;
		uint32_t group_bytes;
		uint64_t descriptor;
		uint64_t arguments;
	} packet;
	uint64_t arguments[64];
};

#define RIG_ADDRESS	    0x123400000000
#define gpu_address(member) (RIG_ADDRESS + offsetof(struct rig_memory, member))

extern struct rig {
	struct rig_memory memory;
	struct isa_env env;
	struct isa_gws gws;
	struct isa_report report;
	struct isa_dispatch *dispatch;
	struct isa_runner *runner;
	atomic_bool preempted;
	bool sram_ecc; /* for fragments */
	bool wave32;   /* for rig_assemble() */
	bool twins;    /* a fragment of 32 lanes runs in two waves */
	uint64_t missing_page;
	uint64_t read_only_page;
	unsigned int interrupts;
	uint32_t payload;
	bool privileged;
} rig;

/* Starts with a packet for one wave, and with scratch memory for 32. */
void rig_init(enum isa_target target);

/*
 * Makes @source the packet's kernel. It finds the address of memory.data in s[0:1], its group's
 * ids in s2 to s4, and its work-item ids where the target puts them.
 */
void rig_assemble(const char *source);

void rig_set_grid(uint32_t work_items, uint16_t group_size);
enum isa_status rig_start(void);

/* Runs slices until one ends otherwise than by using up its time, or the 1000th has. */
enum isa_status rig_continue(void);

/* Starts the packet, and requires it to finish. */
void rig_run(void);

/*
 * Runs one wave of @code, which finds its lane in v0, NO_VALUE in v1, and in s[6:7] the address of
 * memory.data[SPARE_DATA]. What it leaves in v1 ends up in memory.data[lane]. Every
 * level of the host's vector instructions must give the same.
 */
void rig_run_fragment(enum isa_target target, const char *code);

/* Starts afresh, with zeros in registers and LDS. Returns whether the host has such vectors. */
bool rig_use_vectors(enum isa_vectors vectors);

#define NO_VALUE   0xdeadbeef
#define SPARE_DATA 1024

uint64_t next_random(uint64_t *state);
