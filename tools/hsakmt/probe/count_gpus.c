// SPDX-License-Identifier: MIT
/*
 * Starts the installed HIP or ROCr and counts its GPUs. This is a program of its own, since a
 * runtime may crash, and must get the thunk that any other program would get.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "probe.h"

#define HSA_AGENT_INFO_DEVICE 17
#define HSA_DEVICE_TYPE_GPU   1

typedef int agent_fn(uint64_t agent, void *data);

static int (*agent_get_info)(uint64_t agent, int attribute, void *value);

static _Noreturn void answer(int count)
{
	printf(PROBE_MARK "%d\n", count);
	fflush(stdout);
	_exit(0); /* how a runtime shuts down is not the question */
}

static void *load(const char *const *names)
{
	for (; *names; names++) {
		void *library = dlopen(*names, RTLD_LAZY);
		const char *error = dlerror();

		if (library)
			return library;
		if (!strstr(error, *names) || !strstr(error, "No such file")) {
			printf("%s\n", error);
			answer(PROBE_FAILED);
		}
	}
	answer(PROBE_ABSENT);
}

static void *find(void *library, const char *name)
{
	void *function = dlsym(library, name);

	if (!function) {
		printf("%s\n", dlerror());
		answer(PROBE_FAILED);
	}
	return function;
}

static int count_gpu(uint64_t agent, void *count)
{
	uint32_t type;

	if (!agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type) && type == HSA_DEVICE_TYPE_GPU)
		++*(int *)count;
	return 0;
}

static int ask_rocr(void)
{
	static const char *const names[] = { "libhsa-runtime64.so.1",
					     "/opt/rocm/lib/libhsa-runtime64.so.1", NULL };
	void *library = load(names);
	int (*init)(void) = find(library, "hsa_init");
	int (*iterate_agents)(agent_fn *, void *) = find(library, "hsa_iterate_agents");
	const int status = init();
	int count = 0;

	if (status) {
		printf("hsa_init gave %#x\n", status);
		return PROBE_FAILED;
	}
	agent_get_info = find(library, "hsa_agent_get_info");
	iterate_agents(count_gpu, &count);
	return count;
}

static int ask_hip(void)
{
	static const char *const names[] = { "libamdhip64.so",
					     "libamdhip64.so.7",
					     "libamdhip64.so.6",
					     "libamdhip64.so.5",
					     "/opt/rocm/lib/libamdhip64.so",
					     NULL };
	int (*get_device_count)(int *);
	int count;

	/* Otherwise HIP keeps its reasons to itself. */
	setenv("AMD_LOG_LEVEL", "1", 1);
	unsetenv("AMD_LOG_LEVEL_FILE");
	get_device_count = find(load(names), "hipGetDeviceCount");
	return get_device_count(&count) ? 0 : count;
}

int main(int argc, char **argv)
{
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	alarm(PROBE_SECONDS);
	answer(argc > 1 && !strcmp(argv[1], PROBE_HIP) ? ask_hip() : ask_rocr());
}
