// SPDX-License-Identifier: MIT
/* The steps that make a machine. Each reports through its tree. */
#pragma once

#include "catalog.h"
#include "drivers.h"
#include "layout.h"
#include "tree.h"

#define MAX_NODES 256

/* The GPUs of the topology in a tree, but for those that a capture could not read. */
struct gpu_list {
	struct gpu_node {
		uint32_t index;
		uint32_t minor;
		uint32_t gfx; /* a guess, if the kernel was too old to tell */
		char *properties;
	} nodes[MAX_NODES];
	uint32_t count;
};

void gpu_list_read(const struct tree *tree, struct gpu_list *gpus);
void gpu_list_free(struct gpu_list *gpus);

/* A topology comes from a description, or from a real host's dump. */
void generate_topology(struct tree *tree, const struct design *design,
		       const struct kernel_driver *driver);
void import_topology(struct tree *tree, const char *directory, bool captured);

/* These make up the host that the topology in @tree belongs to. */
void cpus_invent(struct tree *tree);
void devices_invent(struct tree *tree, const struct gpu_list *gpus);

/* Copies the file or directory @source, if there is one, to @path. Links are followed. */
void import_files(struct tree *tree, const char *source, const char *path);

/* The text of @source in the form that the kernel gives @path, to be freed; or NULL on failure. */
char *pasted_read(struct tree *tree, const char *source, const char *path);

/*
 * These add what follows from the rest, and so is in no capture: other views of the same hardware,
 * links and empty directories, and guesses at what an old kernel did not show.
 */
void packages_complete(struct tree *tree);
void devices_complete(struct tree *tree, const struct gpu_list *gpus);
void pci_complete(struct tree *tree, const struct gpu_list *gpus);

/* Comes last, as it checks each line against the finished machine. */
void import_denials(struct tree *tree, const char *directory, const struct gpu_list *gpus);
