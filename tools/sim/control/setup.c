// SPDX-License-Identifier: MIT
#include "control/setup.h"

#include <ctype.h>

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "control/denials.h"
#include "control/devices.h"
#include "isa/isa.h"

bool simulator_started;

static void use_machine(const char *root, const char *driver_name)
{
	const struct kernel_driver *driver = kernel_driver_find(driver_name);
	char resolved[PATH_MAX];

	if (!driver)
		driver_refuse("HSAKMT_SIM_DRIVER=%s: choose 1.11, 1.17, 1.23 or dkms", driver_name);
	if (!host.realpath(root, resolved))
		driver_refuse("HSAKMT_SIM_ROOT=%s: %s", root, strerror(errno));

	ENTER(process);
	size_t size = strlen(resolved) + 1;

	simulator.driver = driver;
	simulator.hardware = NULL;
	simulator.numa_nodes = 0;
	simulator.root = memcpy(heap_alloc(size), resolved, size);
	denials_load();
}

static void use_page_size(const char *text)
{
	char *unit;
	size_t size = strtoul(text, &unit, 0);

	if (tolower(unit[strspn(unit, " ")]) == 'k')
		size *= 1024;
	if (size < host.page_size || size & (size - 1))
		driver_refuse("HSAKMT_SIM_PAGE_SIZE=%s: not a power of two from the host's size up",
			      text);
	settings.page_size = size;
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && value[strspn(value, " \t\r\n")] ? value : NULL;
}

static bool read_number(const char *name, uint64_t *number)
{
	const char *text = variable(name);
	char *end;

	if (!text)
		return false;
	errno = 0;
	*number = strtoull(text, &end, 10);
	if (errno || strchr(text, '-') || end[strspn(end, " \t\r\n")])
		driver_refuse("%s=%s: not a whole number from 0 to 2^64 - 1", name, text);
	return true;
}

static void read_environment(void)
{
	const char *root = variable("HSAKMT_SIM_ROOT");
	const char *page_size = variable("HSAKMT_SIM_PAGE_SIZE");
	const char *trace = variable("HSAKMT_SIM_TRACE");

	simulator.print_calls = trace && strtol(trace, NULL, 10);
	settings.seeded = read_number("HSAKMT_SIM_SEED", &settings.seed);
	read_number("HSAKMT_SIM_THREADS", &settings.threads);
	if (page_size)
		use_page_size(page_size);
	if (root) {
		use_machine(root, variable("HSAKMT_SIM_DRIVER"));
		devices_adopt();
	}
}

/* A sanitizer's first calls come before libc has an environment, so this may run twice. */
__attribute__((constructor)) void simulator_start(void)
{
	static bool has_read;
	int saved = errno;

	simulator_started = true;
	host_resolve();
	if (!has_read && environ) {
		has_read = true;
		read_environment();
	}
	errno = saved;
}

void sim_use(const char *root, const char *driver)
{
	simulator_start();
	use_machine(root, driver);
	setenv("HSAKMT_SIM_ROOT", simulator.root, 1);
	setenv("HSAKMT_SIM_DRIVER", simulator.driver->name, 1);
}

void sim_set_page_size(size_t size)
{
	char text[32];

	snprintf(text, sizeof(text), "%zu", size);
	simulator_start();
	use_page_size(text);
}

void sim_set_bookkeeping_only(void)
{
	ENTER(process);

	settings.bookkeeping_only = true;
	/* Or else the first mapping between GPUs would pay for reading their links. */
	if (simulator.root)
		hardware_read_links(simulator_hardware());
}

bool sim_runs_kernels(uint32_t gfx_target_version)
{
	enum isa_target target;

	return isa_target_find(gfx_target_version, &target);
}
