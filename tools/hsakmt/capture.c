// SPDX-License-Identifier: MIT
/*
 * hsakmt capture: saves what the library reads of this machine. It does not use the library, as the
 * machines worth capturing are those on which the library fails.
 */
#include <amdgpu_drm.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "command.h"
#include "device.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "machine.h"
#include "topology/props.h"
#include "topology/scan.h"

/* Paths here are relative: to / for reading, and to the capture for writing. */
struct capture {
	struct tree tree;
	uint64_t *serials;
	size_t serial_count;
};

typedef void visit_fn(struct capture *capture, const char *path, bool is_directory);

static void visit_entries(struct capture *capture, const char *path, const char *prefix,
			  visit_fn *visit)
{
	DIR *entries = opendir(PATH("/%s", path));
	const struct dirent *entry;

	if (!entries)
		return;
	while ((entry = readdir(entries)))
		if (entry->d_name[0] != '.' && !strncmp(entry->d_name, prefix, strlen(prefix)))
			visit(capture, PATH("%s/%s", path, entry->d_name), entry->d_type == DT_DIR);
	closedir(entries);
}

/* The simulator refuses the same call in the same way. */
static void record_denial(struct capture *capture, const char *call, int error, const char *path)
{
	tree_append(&capture->tree, MACHINE_DENIALS, "%s %d /%s\n", call, error, path);
}

/* Equal numbers stay equal, as they join partitions into cards and cards into hives. */
static uint64_t stand_in(struct capture *capture, uint64_t serial)
{
	size_t i = 0;

	if (!serial)
		return 0;
	while (i < capture->serial_count && capture->serials[i] != serial)
		i++;
	if (i == capture->serial_count) {
		capture->serials =
			resize(capture->serials, ++capture->serial_count, sizeof(serial));
		capture->serials[i] = serial;
	}
	return 0x1000000000000001 + i;
}

static void write_line(struct capture *capture, FILE *to, const char *line, size_t length)
{
	const int name_length = strcspn(line, " \t\n");
	const char *value = line + name_length;
	uint64_t serial = 0;

	if (!strncmp(line, "unique_id ", 10) || !strncmp(line, "hive_id ", 8)) {
		scan_blanks(&value);
		scan_number(&value, UINT64_MAX, &serial);
		fprintf(to, "%.*s %" PRIu64 "\n", name_length, line, stand_in(capture, serial));
	} else if (!strncmp(line, "Serial", 6)) { /* in some Arm boards' cpuinfo */
		fprintf(to, "Serial\t\t: 0000000000000000\n");
	} else {
		fwrite(line, 1, length, to);
	}
}

static void write_without_serials(struct capture *capture, const char *path, const char *text)
{
	char *clean = NULL;
	size_t size, length;
	FILE *stream = open_memstream(&clean, &size);

	for (const char *line = text; stream && *line; line += length) {
		length = strcspn(line, "\n");
		length += line[length] == '\n';
		write_line(capture, stream, line, length);
	}
	if (stream && !fclose(stream))
		tree_write(&capture->tree, path, "%s", clean);
	else
		tree_fail(&capture->tree, "out of memory");
	free(clean);
}

static void save_file(struct capture *capture, const char *path)
{
	char *text = text_read(PATH("/%s", path));

	if (text) {
		write_without_serials(capture, path, text);
	} else if (errno != ENOENT && errno != ENOTDIR) {
		record_denial(capture, errno == EACCES ? "open" : "read", errno, path);
		tree_write(&capture->tree, path, "%s", "");
	}
	free(text);
}

static void save_files(struct capture *capture, const char *directory, const char *const *names)
{
	for (; *names; names++)
		save_file(capture, PATH("%s/%s", directory, *names));
}

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void save_tree(struct capture *capture, const char *path, bool is_directory)
{
	if (is_directory)
		visit_entries(capture, path, "", save_tree);
	else
		save_file(capture, path);
}

/* Returns its descriptor, or -1 after saving a device that exists but will not open. */
static int open_device(struct capture *capture, const char *path)
{
	const int fd = open(PATH("/%s", path), O_RDWR | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT)
		return -1;
	if (fd < 0)
		record_denial(capture, "open", errno, path);
	else if (device_mmap_refusal(fd))
		record_denial(capture, "mmap", errno, path);
	tree_write(&capture->tree, path, "%s", "");
	return fd;
}

static void save_render_node(struct capture *capture, int minor)
{
	const struct path path = path_format("dev/dri/renderD%d", minor);
	const int fd = open_device(capture, path.text);
	struct drm_amdgpu_info_device device = { 0 };
	struct drm_amdgpu_info query = {
		.return_pointer = (uintptr_t)&device,
		.return_size = sizeof(device),
		.query = AMDGPU_INFO_DEV_INFO,
	};

	if (fd < 0)
		return;
	if (!ioctl(fd, DRM_IOCTL_AMDGPU_INFO, &query))
		tree_write(
			&capture->tree, path.text,
			"device_id %u\npci_rev %u\nchip_rev %u\nexternal_rev %u\nfamily %u\nids_flags %" PRIu64
			"\n",
			device.device_id, device.pci_rev, device.chip_rev, device.external_rev,
			device.family, (uint64_t)device.ids_flags);
	close(fd);
}

static void save_node(struct capture *capture, const char *path, bool is_directory)
{
	char *properties = text_read(PATH("/%s/properties", path));
	struct node_props node;

	/* A device cgroup hides hundreds of files for each GPU, and one line stands for all. */
	if (!properties && errno == EPERM) {
		record_denial(capture, "read", EPERM, path);
		tree_write(&capture->tree, PATH("%s/gpu_id", path), "%s", "");
		tree_write(&capture->tree, PATH("%s/properties", path), "%s", "");
		return;
	}
	save_tree(capture, path, is_directory);
	/* A damaged file still gives the properties before the damage. */
	props_parse_node(properties ? properties : "", &node);
	if (node.hsa.NumFComputeCores)
		save_render_node(capture, node.hsa.DrmRenderMinor);
	free(properties);
}

static void save_topology(struct capture *capture)
{
	char *before = text_read("/" MACHINE_TOPOLOGY "/generation_id");
	char *after;

	save_files(capture, MACHINE_TOPOLOGY, NAMES("generation_id", "system_properties"));
	visit_entries(capture, MACHINE_TOPOLOGY "/nodes", "", save_node);
	after = text_read("/" MACHINE_TOPOLOGY "/generation_id");
	if (before && after && strcmp(before, after) != 0)
		tree_fail(&capture->tree, "the GPUs changed during the capture; try again");
	free(before);
	free(after);
}

static void save_cache(struct capture *capture, const char *path, bool is_directory)
{
	save_files(capture, path,
		   NAMES("level", "type", "size", "coherency_line_size", "ways_of_associativity",
			 "physical_line_partition", "shared_cpu_list", "shared_cpu_map"));
}

static void save_cpu(struct capture *capture, const char *path, bool is_directory)
{
	visit_entries(capture, PATH("%s/cache", path), "index", save_cache);
}

static void save_numa_node(struct capture *capture, const char *path, bool is_directory)
{
	save_files(capture, path, NAMES("cpulist", "cpumap", "distance", "meminfo"));
}

static void save_host(struct capture *capture)
{
	save_files(capture, "proc", NAMES("cpuinfo", "meminfo"));
	save_files(capture, MACHINE_CPUS, NAMES("online", "possible", "present"));
	visit_entries(capture, MACHINE_CPUS, "cpu", save_cpu);
	save_files(capture, MACHINE_NUMA, NAMES("online", "possible"));
	visit_entries(capture, MACHINE_NUMA, "node", save_numa_node);

	save_files(capture, MACHINE_MODULE,
		   NAMES("initstate", "version", "parameters/cwsr_enable"));
	if (!access("/" MACHINE_WSL, F_OK))
		tree_write(&capture->tree, MACHINE_WSL, "%s", "");
	/* The other modules, and the kernel's addresses, are nobody else's business. */
	tree_write(&capture->tree, "proc/modules", "%s",
		   access("/" MACHINE_MODULE "/initstate", F_OK) ? "" : MACHINE_MODULE_LINE);
}

/* The manifest comes last, so that an interrupted capture is not taken for a whole one. */
static void save_driver(struct capture *capture)
{
	struct kfd_ioctl_get_version_args version;
	const int fd = open_device(capture, "dev/kfd");
	struct utsname kernel;

	uname(&kernel);
	/* Only AMD's own build of the module has a version. */
	tree_write(&capture->tree, MACHINE_MANIFEST,
		   "format %d\nhsakmt " VERSION "\nlinux %s %s\ndkms %d\n", MACHINE_FORMAT,
		   kernel.release, kernel.machine, !access("/" MACHINE_MODULE "/version", F_OK));
	if (fd < 0)
		return;
	if (!ioctl(fd, AMDKFD_IOC_GET_VERSION, &version))
		tree_append(&capture->tree, MACHINE_MANIFEST, "kfd_minor %u\n",
			    version.minor_version);
	close(fd);
}

static void describe(void)
{
	printf("DIR must not exist yet. Serial numbers are replaced. To replay it on any machine:\n"
	       "\n  hsakmt sim --machine DIR -- PROGRAM\n"
	       "\nExits with 0, or with 1 if DIR exists or cannot be written.\n");
}

static int run_capture(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, { 0 } };
	struct capture capture = { 0 };
	const char *directory;

	next_option(argc, argv, options, false);
	if (optind == argc || !*argv[optind])
		usage_error("name a directory to create");
	directory = argv[optind++];
	refuse_more_arguments(argc, argv);

	if (mkdir(directory, 0777)) {
		if (errno == EEXIST)
			complain("%s exists already, and a capture overwrites nothing", directory);
		else
			complain("cannot create %s: %s", directory, strerror(errno));
		return EXIT_FAILURE;
	}
	capture.tree.root = directory;
	save_topology(&capture);
	save_host(&capture);
	save_driver(&capture);
	free(capture.serials);
	if (capture.tree.failed) {
		complain("%s", capture.tree.why);
		machine_remove(directory);
		return EXIT_FAILURE;
	}
	printf("Saved this machine in %s. \"hsakmt sim --machine\" replays it.\n", directory);
	return EXIT_SUCCESS;
}

const struct command capture_command = {
	.name = "capture",
	.arguments = "DIR",
	.summary = "Save this machine's description, for a bug report",
	.describe = describe,
	.run = run_capture,
	.usage_status = EXIT_USAGE,
};
