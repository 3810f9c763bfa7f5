// SPDX-License-Identifier: MIT
/* For tests that change what a simulated machine's files say. Paths are below its root. */
#pragma once

#include "machine.h"
#include "support/harness.h"
#include "tree.h"

#define NODE(number, file) MACHINE_TOPOLOGY "/nodes/" #number "/" file

/* All that a further CPU node needs, whose first CPU has @id. */
#define CPU_NODE_PROPERTIES(id)                                                     \
	"cpu_cores_count 2\nsimd_count 0\nmem_banks_count 0\ncpu_core_id_base " #id \
	"\nmax_engine_clk_ccompute 3000\n"

/*
 * Does use_machine() and lets the driver read it at once. So later edits mislead only the library,
 * and the driver's own GPUs stay as they were.
 */
void edit_machine(const char *machine, const char *driver);

void write_file(const char *path, const char *text);

/* The caller frees the text. */
char *read_file(const char *path);

/* Takes a directory too. */
void remove_file(const char *path);

/* Rewrites the line "@name VALUE" in place, adds it, or with a NULL @value removes it. */
void set_property(const char *path, const char *name, const char *value);

/* The path for the host's own calls. It lasts until the next call. */
const char *host_path(const char *path);

HsaNodeProperties node_properties(uint32_t node);

/* The marketing name in ASCII. It lasts until the next call. */
const char *node_name(uint32_t node);

/* Opens and acquires. Returns the number of nodes, and in @messages what that printed. */
unsigned int open_and_listen(const char **messages);

/* Fails unless @text is one line that holds @words. */
void assert_one_line(const char *text, const char *words);
