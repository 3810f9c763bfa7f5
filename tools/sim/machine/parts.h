// SPDX-License-Identifier: MIT
/* The steps that make a machine. Each reports through its tree. */
#pragma once

#include "catalog.h"
#include "machine.h"
#include "tree.h"

/* The most that a machine may have. */
#define MAX_NODES 256
#define MAX_CPUS  8192

/* In the order of their interface versions. */
enum driver {
	DRIVER_1_11,
	DRIVER_1_17,
	DRIVER_DKMS,
	DRIVER_1_23,
};

/* A topology comes from a description, or from a real host's dump. */
void generate_topology(struct tree *tree, const struct design *design, enum driver driver);
void import_topology(struct tree *tree, const char *directory);

/* These make up the host that the topology in @tree belongs to. */
void cpus_invent(struct tree *tree);
void devices_invent(struct tree *tree);

/* Copies a whole machine directory, in place of all the above. */
void import_machine(struct tree *tree, const char *directory);

/*
 * These add what follows from the rest, and so is in no capture: links and empty directories, which
 * do not survive every archive, and guesses at what an old kernel did not show.
 */
void cpus_complete(struct tree *tree);
void devices_complete(struct tree *tree);
