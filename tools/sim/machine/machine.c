// SPDX-License-Identifier: MIT
#include "machine.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "parts.h"

static const struct design *find_design(const char *name)
{
	const struct design *design;

	for (size_t i = 0; (design = catalog_design(i)); i++)
		if (!strcasecmp(design->name, name))
			return design;
	return NULL;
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

static void check_format(struct tree *tree, const char *directory)
{
	char *manifest =
		pasted_read(tree, PATH("%s/" MACHINE_MANIFEST, directory), MACHINE_MANIFEST);
	const uint64_t format = property_value(manifest, "format");

	if (!format)
		tree_fail(tree, "%s/" MACHINE_MANIFEST " has no line \"format NUMBER\"", directory);
	else if (format > MACHINE_FORMAT)
		tree_fail(tree,
			  "%s has format %" PRIu64
			  ", and this version reads only format %d: use a newer hsakmt",
			  directory, format, MACHINE_FORMAT);
	free(manifest);
}

static void import_capture(struct tree *tree, const char *directory)
{
	static const char *const required[] = { "proc/cpuinfo", MACHINE_CPUS "/online" };
	static const char *const contents[] = {
		"dev", "proc", MACHINE_CPUS, MACHINE_NUMA, MACHINE_MODULE, "sys/bus/event_source"
	};

	check_format(tree, directory);
	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		if (!has(directory, required[i]))
			tree_fail(tree, "%s/%s: %s", directory, required[i], strerror(errno));
	for (size_t i = 0; i < ARRAY_SIZE(contents); i++)
		import_files(tree, PATH("%s/%s", directory, contents[i]), contents[i]);
	if (has(directory, MACHINE_TOPOLOGY))
		import_topology(tree, PATH("%s/" MACHINE_TOPOLOGY, directory), true);
}

static bool is_capture(const char *machine)
{
	return has(machine, MACHINE_MANIFEST) || has(machine, MACHINE_TOPOLOGY);
}

static void fill(struct tree *tree, const char *machine, const struct kernel_driver *driver)
{
	const struct design *design = find_design(machine);
	const bool captured = !design && is_capture(machine);
	struct gpu_list gpus;

	if (design)
		generate_topology(tree, design, driver);
	else if (!*machine)
		tree_fail(tree, "the machine's name is empty");
	else if (captured)
		import_capture(tree, machine);
	else if (has(machine, "nodes"))
		import_topology(tree, machine, false);
	else
		explain_bad_machine(tree, machine);
	if (tree->failed)
		return;

	gpu_list_read(tree, &gpus);
	if (!captured) {
		cpus_invent(tree);
		devices_invent(tree, &gpus);
	}
	if (!captured && driver->out_of_tree)
		tree_write(tree, MACHINE_MODULE "/version", "6.14.14\n");
	packages_complete(tree);
	devices_complete(tree, &gpus);
	pci_complete(tree, &gpus);
	if (!design)
		import_denials(tree, machine, &gpus);
	gpu_list_free(&gpus);
}

int machine_build(const char *machine, const char *driver, const char *root, char *why,
		  size_t why_size)
{
	struct tree tree = { .root = root };
	const struct kernel_driver *version = kernel_driver_find(driver);

	if (version) {
		fill(&tree, machine, version);
		tree_write(&tree, MACHINE_MANIFEST, "format %d\nkfd_minor %u\ndkms %d\n",
			   MACHINE_FORMAT, version->kfd_minor, version->out_of_tree);
	} else {
		tree_fail(&tree, "no driver is named '%s'; choose " KERNEL_DRIVER_NAMES, driver);
	}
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

static const char *captured_driver(const char *capture)
{
	char *manifest = text_read(PATH("%s/" MACHINE_MANIFEST, capture));
	const uint64_t minor = property_value(manifest, "kfd_minor");
	const bool dkms = property_value(manifest, "dkms");

	free(manifest);
	/* 1.13 brought the debugger interface, the first change that ROCr acts on. */
	if (minor && minor < 13)
		return "1.11";
	if (dkms)
		return "dkms";
	return minor > 17 ? "1.23" : "1.17";
}

/* Linux 6.12 is too old for gfx1250, and too new for an APU that shares the CPU's node. */
static const char *driver_needed(uint64_t gfx, bool fused)
{
	if (fused)
		return "1.11";
	return gfx >= 120500 ? "1.23" : NULL;
}

const char *machine_default_driver(const char *machine)
{
	const struct design *design = find_design(machine);
	const char *needed =
		design && design->chip ? driver_needed(design->chip->gfx, false) : NULL;
	char *text;

	if (!design && is_capture(machine))
		return captured_driver(machine);
	for (uint32_t node = 0; !design && !needed &&
				(text = text_read(PATH("%s/nodes/%u/properties", machine, node)));
	     node++) {
		needed = driver_needed(property_value(text, "gfx_target_version"),
				       property_value(text, "cpu_cores_count") &&
					       property_value(text, "simd_count"));
		free(text);
	}
	return needed ? needed : "1.17";
}

const char *machine_builtin(size_t index, const char **summary)
{
	const struct design *design = catalog_design(index);

	if (design && summary)
		*summary = design->summary;
	return design ? design->name : NULL;
}
