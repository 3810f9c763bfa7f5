// SPDX-License-Identifier: MIT
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "parts.h"

static const char *const driver_names[] = {
	[DRIVER_1_11] = "1.11",
	[DRIVER_1_17] = "1.17",
	[DRIVER_DKMS] = "dkms",
	[DRIVER_1_23] = "1.23",
};

static const int driver_minors[] = {
	[DRIVER_1_11] = 11,
	[DRIVER_1_17] = 17,
	[DRIVER_DKMS] = 18,
	[DRIVER_1_23] = 23,
};

static const struct design *find_design(const char *name)
{
	const struct design *design;

	for (size_t i = 0; (design = catalog_design(i)); i++)
		if (!strcasecmp(design->name, name))
			return design;
	return NULL;
}

static enum driver find_driver(struct tree *tree, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(driver_names); i++)
		if (!strcmp(driver_names[i], name))
			return i;
	tree_fail(tree, "no driver is named '%s'; choose 1.11, 1.17, 1.23 or dkms", name);
	return DRIVER_1_17;
}

static bool has(const char *directory, const char *entry)
{
	return !access(PATH("%s/%s", directory, entry), F_OK);
}

static void explain_bad_machine(struct tree *tree, const char *machine)
{
	const struct design *design;
	char names[512];
	size_t length = 0;

	if (has(machine, ".")) {
		tree_fail(tree,
			  "%s is neither a machine directory (with a file '" MACHINE_MANIFEST
			  "') nor a topology tree (with a directory 'nodes')",
			  machine);
		return;
	}
	if (strchr(machine, '/') || errno != ENOENT) {
		tree_fail(tree, "cannot open the directory %s: %s", machine, strerror(errno));
		return;
	}
	for (size_t i = 0; (design = catalog_design(i)); i++)
		length += snprintf(names + length, sizeof(names) - length, i ? ", %s" : "%s",
				   design->name);
	tree_fail(tree, "no built-in machine or directory is named '%s'; the machines are %s",
		  machine, names);
}

static void invent_host(struct tree *tree, enum driver driver)
{
	if (tree->failed)
		return;
	cpus_invent(tree);
	devices_invent(tree);
	if (driver == DRIVER_DKMS)
		tree_write(tree, MACHINE_MODULE "/version", "6.14.14\n");
}

static void fill(struct tree *tree, const char *machine, enum driver driver)
{
	const struct design *design = find_design(machine);

	if (design) {
		generate_topology(tree, design, driver);
		invent_host(tree, driver);
	} else if (!*machine) {
		tree_fail(tree, "the machine's name is empty");
	} else if (has(machine, MACHINE_MANIFEST) || has(machine, MACHINE_TOPOLOGY)) {
		import_machine(tree, machine);
	} else if (has(machine, "nodes")) {
		import_topology(tree, machine);
		invent_host(tree, driver);
	} else {
		explain_bad_machine(tree, machine);
	}
}

int machine_build(const char *machine, const char *driver, const char *root, char *why,
		  size_t why_size)
{
	struct tree tree = { .root = root };
	const enum driver version = find_driver(&tree, driver);

	fill(&tree, machine, version);
	cpus_complete(&tree);
	devices_complete(&tree);
	tree_write(&tree, MACHINE_MANIFEST, "format %d\nkfd_minor %d\ndkms %d\n", MACHINE_FORMAT,
		   driver_minors[version], version == DRIVER_DKMS);
	snprintf(why, why_size, "%s", tree.why);
	return tree.failed ? -1 : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	if (!place->level)
		unlink(PATH("%s/" MACHINE_LOCK, path));
	if (place->level != 1 || strcmp(path + place->base, MACHINE_LOCK) != 0)
		remove(path);
	return 0;
}

void machine_remove(const char *root)
{
	nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static enum driver captured_driver(const char *manifest)
{
	const uint64_t minor = property_value(manifest, "kfd_minor");

	/* 1.13 brought the debugger interface, the first change that ROCr acts on. */
	if (minor && minor < 13)
		return DRIVER_1_11;
	if (property_value(manifest, "dkms"))
		return DRIVER_DKMS;
	return minor > 17 ? DRIVER_1_23 : DRIVER_1_17;
}

const char *machine_default_driver(const char *machine)
{
	const struct design *design = find_design(machine);
	char *manifest = design ? NULL : text_read(PATH("%s/" MACHINE_MANIFEST, machine));
	enum driver driver = captured_driver(manifest);

	/* Linux 6.12 does not know gfx1250's apertures or save areas. */
	if (design && design->chip && design->chip->gfx >= 120500)
		driver = DRIVER_1_23;
	free(manifest);
	return driver_names[driver];
}

const char *machine_builtin(size_t index, const char **summary)
{
	const struct design *design = catalog_design(index);

	if (design && summary)
		*summary = design->summary;
	return design ? design->name : NULL;
}
