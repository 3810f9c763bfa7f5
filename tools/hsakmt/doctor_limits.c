// SPDX-License-Identifier: MIT
/* Resource limits that are low enough to cost the GPUs. */
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

#include "doctor.h"

#define FIRST_RENDER_MINOR 128
#define MAX_RENDER_NODES   256

/* The library, libdrm and ROCr each keep some for every GPU. */
#define BASE_DESCRIPTORS    32
#define DESCRIPTORS_PER_GPU 6

/* Listing the directory would take a descriptor, and none may be left. */
static unsigned int count_render_nodes(void)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < MAX_RENDER_NODES; i++)
		count += !access(PATH("/dev/dri/renderD%u", FIRST_RENDER_MINOR + i), F_OK);
	return count;
}

static struct label ulimit_value(int resource, rlim_t value)
{
	if (value == RLIM_INFINITY)
		return label_format("unlimited");
	return label_format("%ju", (uintmax_t)(resource == RLIMIT_NOFILE ? value : value >> 10));
}

static bool blame(enum severity severity, int resource, char option, rlim_t needed,
		  const char *what)
{
	struct rlimit limit;
	struct label remedy;

	if (getrlimit(resource, &limit) || limit.rlim_cur >= needed)
		return false;
	if (limit.rlim_max >= needed)
		remedy = label_format("ulimit -S -%c %s", option,
				      ulimit_value(resource, limit.rlim_max).text);
	else
		remedy = label_format(
			"raise the hard limit to %s where it is set: in a script, limits.conf, the container or the job",
			ulimit_value(resource, needed).text);
	report_problem(severity, "low-limit", remedy.text, "ulimit -%c allows only %s %s", option,
		       ulimit_value(resource, limit.rlim_cur).text, what);
	return true;
}

bool doctor_blame_limits(enum severity severity, bool memory_too)
{
	const rlim_t descriptors = BASE_DESCRIPTORS + DESCRIPTORS_PER_GPU * count_render_nodes();
	unsigned int count =
		blame(severity, RLIMIT_NOFILE, 'n', descriptors, "open file descriptors");

	if (memory_too) {
		count += blame(severity, RLIMIT_AS, 'v', RLIM_INFINITY, "KiB of address space");
		count += blame(severity, RLIMIT_DATA, 'd', RLIM_INFINITY, "KiB of private memory");
	}
	return count;
}
