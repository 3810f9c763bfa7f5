// SPDX-License-Identifier: MIT
/* For suites that run the shipped library on the simulated driver. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "control.h"
#include "hsakmt/hsakmt.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "support/suite.h"

#define PAGE 4096UL
#define KIB  (1UL << 10)
#define MIB  (1UL << 20)
#define GIB  (1UL << 30)

#define assert_status(call, status) ck_assert_int_eq(call, HSAKMT_STATUS_##status)
#define assert_ok(call)		    assert_status(call, SUCCESS)

/* FLAGS(.NonPaged = 1, .HostAccess = 1) */
#define FLAGS(...) ((HsaMemFlags){ .ui32 = { __VA_ARGS__ } })

/* Machines */

/*
 * Builds a private copy of @machine and switches the simulator to it. Returns its root, whose files
 * may be edited until the first open. With HSAKMT_TEST_REAL_DRIVER set, as it is for the cases
 * tagged "driver" in a virtual machine, the simulator stays out of the way and this returns NULL.
 */
const char *use_machine(const char *machine, const char *driver);

/* Opens and acquires. Returns the number of nodes. */
unsigned int open_and_acquire(void);

/* Both of the above. */
unsigned int start(const char *machine, const char *driver);

/* The node id and the gpu_id of GPU number @index, counted from 0. */
uint32_t gpu_node(unsigned int index);
uint32_t gpu_id(unsigned int index);

/* Memory */

void *allocate(uint32_t node, uint64_t size, HsaMemFlags flags);

/* Pages that the library does not know. */
void *user_pages(size_t size);

/* Whether any mapping of this process, even one without access, holds @address. */
bool is_cpu_mapped(const void *address);

/* The process */

/* Runs @body in a forked child, and fails unless that exits with 0. Assertions work there. */
void run_in_child(void (*body)(void));

/* Collects stderr until captured_stderr(), whose result lasts until the next capture. */
void capture_stderr(void);
const char *captured_stderr(void);

/* Fails unless the driver holds just as much as it did at @before. */
#define assert_no_leak(before)                                  \
	do {                                                    \
		struct sim_objects now = sim_live_objects();    \
		ck_assert_mem_eq(&now, &(before), sizeof(now)); \
	} while (0)
