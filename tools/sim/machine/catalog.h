// SPDX-License-Identifier: MIT
/* Descriptions of the built-in machines and their GPUs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct chip {
	const char *name; /* as the driver has it */
	uint32_t gfx;	  /* decimal: gfx90a is 90010 */
	uint32_t device_id;
	uint32_t revision;
	bool apu;
	bool small_bar; /* the CPU cannot reach all of its memory */
	bool ecc;

	uint32_t xccs;
	/* These four describe one XCC. */
	uint32_t cus;
	uint32_t engines;
	uint32_t arrays_per_engine;
	uint32_t cus_per_array; /* with those that are fused off */
	uint32_t vgpr_kib;
	uint32_t lds_kib;

	uint32_t l1_kib;
	uint32_t l2_kib;
	uint32_t l3_kib;
	uint32_t vram_mib;
	uint32_t bus_width;
	uint32_t memory_mhz;
	uint32_t engine_mhz;

	uint32_t sdma_engines;
	uint32_t xgmi_engines;
	uint32_t queues_per_sdma_engine;
	uint32_t firmware;
	uint32_t sdma_firmware;
};

struct design {
	const char *name;
	const char *summary;
	uint32_t sockets;
	uint32_t cpus_per_socket;
	uint32_t gib_per_socket;
	const struct chip *chip;
	uint32_t gpus;
	bool hive;	  /* XGMI joins every pair of GPUs */
	bool partitioned; /* each XCC is a node of its own */
};

/* NULL past the last. */
const struct design *catalog_design(size_t index);

/* NULL if no built-in machine has such a GPU. */
const struct chip *catalog_chip(uint32_t device_id);
