// SPDX-License-Identifier: MIT
/* The machine: which directory stands for it, and what the driver knows about its GPUs. */
#include <ctype.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "driver/core.h"
#include "preload/host.h"

#define NODE_PATH TOPOLOGY_PATH "/nodes/%u"

#define HEAP_SYSTEM	   0
#define HEAP_PUBLIC_VRAM   1
#define CAPABILITY_SVM	   0x8000000
#define IDENTITY_FLAGS_APU 1

struct settings settings;
struct machine machine;
bool machine_started;

static const char *const driver_names[] = {
	[DRIVER_1_11] = "1.11",
	[DRIVER_1_17] = "1.17",
	[DRIVER_DKMS] = "dkms",
	[DRIVER_1_23] = "1.23",
};

char *machine_read(const char *format, ...)
{
	char path[PATH_MAX];
	int length = snprintf(path, sizeof(path), "%s", settings.root);
	va_list args;

	va_start(args, format);
	vsnprintf(path + length, sizeof(path) - length, format, args);
	va_end(args);

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;

	off_t size = lseek(fd, 0, SEEK_END);
	char *text = size >= 0 && size < INT_MAX ? driver_alloc(size + 1) : NULL;

	if (text && pread(fd, text, size, 0) < 0)
		text[0] = '\0';
	close(fd);
	return text;
}

uint64_t text_value(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = text; at && (at = strstr(at, name)); at += length)
		if ((at == text || isspace(at[-1])) && isblank(at[length]))
			return strtoull(at + length, NULL, 10);
	return 0;
}

unsigned int machine_list(const char *path, unsigned int *highest, uint64_t *mask)
{
	char *text = machine_read("%s", path);
	unsigned int count = 0;

	*highest = 0;
	*mask = 0;
	for (char *at = text; at && isdigit(*at); at += *at == ',') {
		unsigned int first = strtoul(at, &at, 10);

		*highest = *at == '-' ? strtoul(at + 1, &at, 10) : first;
		count += *highest - first + 1;
		for (unsigned int bit = first; bit <= *highest && bit < 64; bit++)
			*mask |= 1ULL << bit;
	}
	free(text);
	return count;
}

uint64_t gpu_property(const struct gpu *gpu, const char *name)
{
	const uint64_t value = text_value(gpu->properties, name);

	/* The identity supplies what an old kernel did not show. */
	return value || !gpu->identity ? value : text_value(gpu->identity, name);
}

bool gpu_has_svm(const struct gpu *gpu)
{
	return gpu_property(gpu, "capability") & CAPABILITY_SVM;
}

static struct gpu *add_gpu(unsigned int render_minor, char *properties)
{
	struct gpu *gpu = driver_alloc(sizeof(*gpu));

	gpu->render_minor = render_minor;
	gpu->properties = properties;
	gpu->identity = machine_read("/dev/dri/renderD%u", render_minor);
	gpu->is_apu = text_value(gpu->identity, "ids_flags") & IDENTITY_FLAGS_APU;
	gpu->hive_id = gpu_property(gpu, "hive_id");
	gpu->gfx_version = gpu_property(gpu, "gfx_target_version");
	machine.gpus[machine.gpu_count++] = gpu;
	return gpu;
}

static void load_banks(unsigned int node, struct gpu *gpu)
{
	char *bank;

	for (unsigned int i = 0;
	     (bank = machine_read(NODE_PATH "/mem_banks/%u/properties", node, i)); i++) {
		uint64_t heap = text_value(bank, "heap_type");
		uint64_t size = text_value(bank, "size_in_bytes");

		if (heap == HEAP_SYSTEM) {
			machine.system_memory += size;
		} else if (gpu) {
			gpu->vram_size += size;
			gpu->large_bar = heap == HEAP_PUBLIC_VRAM && size == gpu->vram_size;
		}
		free(bank);
	}
}

static bool load_node(unsigned int node)
{
	char *id_text = machine_read(NODE_PATH "/gpu_id", node);

	if (!id_text)
		return false;

	uint32_t id = strtoul(id_text, NULL, 10);
	struct gpu *gpu = NULL;

	free(id_text);
	if (id && machine.gpu_count < SIM_MAX_GPUS) {
		char *properties = machine_read(NODE_PATH "/properties", node);

		gpu = add_gpu(text_value(properties, "drm_render_minor"), properties);
		gpu->id = id;
		gpu->node = node;
		machine.has_svm |= gpu_has_svm(gpu);
	}
	load_banks(node, gpu);
	/* A node that is both CPU and GPU lists no bank for its share of the memory. */
	if (gpu && !gpu->vram_size)
		gpu->vram_size = gpu_property(gpu, "local_mem_size");
	/* Newer kernels give 0 for that too, but the firmware still sets memory aside. */
	if (gpu && !gpu->vram_size && gpu->is_apu)
		gpu->vram_size = 512 << 20;
	return true;
}

void machine_load(void)
{
	if (machine.loaded)
		return;
	while (load_node(machine.node_count))
		machine.node_count++;
	machine.loaded = true;
}

struct gpu *machine_gpu(unsigned int render_minor)
{
	machine_load();
	for (unsigned int i = 0; i < machine.gpu_count; i++)
		if (machine.gpus[i]->render_minor == render_minor)
			return machine.gpus[i];
	return machine.gpu_count < SIM_MAX_GPUS ? add_gpu(render_minor, NULL) : NULL;
}

static void load_links(struct gpu *gpu, const char *kind)
{
	char *link;

	for (unsigned int i = 0;
	     (link = machine_read(NODE_PATH "/%s/%u/properties", gpu->node, kind, i)); i++) {
		uint64_t to = text_value(link, "node_to");

		if (to < machine.node_count)
			gpu->links[to] = true;
		free(link);
	}
}

static bool is_linked(struct gpu *from, const struct gpu *to)
{
	if (!from->links) {
		from->links = driver_alloc(machine.node_count);
		load_links(from, "io_links");
		load_links(from, "p2p_links");
	}
	return from->links[to->node];
}

bool gpu_reaches(struct gpu *gpu, struct gpu *owner, bool vram)
{
	if (gpu == owner || gpu->is_apu || (vram && gpu->hive_id && gpu->hive_id == owner->hive_id))
		return true;
	/* Kernels that list peer links do so exactly where PCIe lets one GPU reach the other. */
	return owner->large_bar && (!strstr(gpu->properties, "p2p_links_count") ||
				    is_linked(gpu, owner) || is_linked(owner, gpu));
}

uint64_t gpu_vm_size(const struct gpu *gpu)
{
	uint64_t size = 64ULL << 30;

	if (gpu->gfx_version >= 90000)
		return 1ULL << (gpu->gfx_version >= GFX1250 ? 57 : 48);
	while (size < 3 * machine.system_memory && size < 1ULL << 40)
		size *= 2;
	return size;
}

__attribute__((noreturn)) static void refuse(const char *name, const char *value, const char *why)
{
	driver_report("%s=%s: %s", name, value, why);
	_exit(125);
}

static enum driver_version parse_driver(const char *text)
{
	char word[8] = "";

	if (!text || sscanf(text, "%7s", word) != 1)
		return DRIVER_1_17;
	for (size_t i = 0; i < ARRAY_SIZE(driver_names); i++)
		if (!strcasecmp(word, driver_names[i]))
			return i;
	refuse("HSAKMT_SIM_DRIVER", text, "choose 1.11, 1.17, 1.23 or dkms");
}

static void use(const char *root, const char *driver)
{
	static char resolved[PATH_MAX];

	settings.version = parse_driver(driver);
	if (!realpath(root, resolved))
		refuse("HSAKMT_SIM_ROOT", root, strerror(errno));
	settings.root = resolved;
	driver_abandon(&machine, sizeof(machine));
	machine = (struct machine){ 0 };
	denials_load();
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[strspn(value, " \t\r\n")] ? value : NULL;
}

static void use_page_size(const char *text)
{
	char *unit;
	size_t size = strtoul(text, &unit, 0);

	if (tolower(unit[strspn(unit, " ")]) == 'k')
		size *= 1024;
	if (size < host_page_size || size & (size - 1))
		refuse("HSAKMT_SIM_PAGE_SIZE", text, "not a power of two from the host's size up");
	settings.page_size = size;
}

static void read_environment(void)
{
	static bool done;

	if (done || !environ)
		return;
	done = true;

	const char *root = variable("HSAKMT_SIM_ROOT");
	const char *page_size = variable("HSAKMT_SIM_PAGE_SIZE");
	const char *trace = variable("HSAKMT_SIM_TRACE");

	driver_lock();
	settings.print_calls = trace && strtol(trace, NULL, 10);
	if (page_size)
		use_page_size(page_size);
	if (root) {
		use(root, variable("HSAKMT_SIM_DRIVER"));
		adopt_devices();
	}
	driver_unlock();
}

/* A sanitizer's first calls come before libc has an environment, so this may run twice. */
__attribute__((constructor)) void machine_start(void)
{
	int saved = errno;

	if (!machine_started) {
		machine_started = true;
		host_resolve();
		lock_depth++;
		lock_init();
		lock_depth--;
		settings.page_size = host_page_size;
	}
	read_environment();
	errno = saved;
}

void sim_use(const char *root, const char *driver)
{
	driver_lock();
	use(root, driver);
	setenv("HSAKMT_SIM_ROOT", settings.root, 1);
	setenv("HSAKMT_SIM_DRIVER", driver_names[settings.version], 1);
	driver_unlock();
}

void sim_set_page_size(size_t size)
{
	char text[32];

	snprintf(text, sizeof(text), "%zu", size);
	driver_lock();
	use_page_size(text);
	driver_unlock();
}

void sim_set_bookkeeping_only(void)
{
	driver_lock();
	settings.bookkeeping_only = true;
	if (settings.root)
		machine_load();
	/* Or else the first mapping between GPUs would pay for reading their links. */
	for (unsigned int i = 0; i < machine.gpu_count; i++)
		is_linked(machine.gpus[i], machine.gpus[i]);
	driver_unlock();
}
