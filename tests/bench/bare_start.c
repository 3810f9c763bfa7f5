// SPDX-License-Identifier: MIT
/* The system calls of starting on one GPU, with none of the library's work between them. */
#include <amdgpu.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/topology.h"
#include "hsakmt/linux/kfd_ioctl.h"

#define MAX_CALLS	4096
#define MAX_DESCRIPTORS 64
#define MMIO_ADDRESS	(1UL << 40)

/* The library's reads of sysfs and procfs. Descriptors have the numbers that it got. */
static struct script {
	size_t count;
	struct file_call {
		enum sim_call call;
		int fd, dir, flags;
		char path[96];
	} calls[MAX_CALLS];
} *script;

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Starts the path at the deepest directory that is open, as the library does. */
static void add_open(const struct sim_record *record, const char *const paths[MAX_DESCRIPTORS])
{
	struct file_call call = { SIM_OPEN, (int)record->result, -1, record->flags, "" };
	size_t skipped = 0;

	for (int fd = 0; fd < MAX_DESCRIPTORS; fd++) {
		if (paths[fd] && starts_with(record->path, paths[fd]) &&
		    strlen(paths[fd]) > skipped && record->path[strlen(paths[fd])] == '/') {
			skipped = strlen(paths[fd]) + 1;
			call.dir = fd;
		}
	}
	snprintf(call.path, sizeof(call.path), "%.90s", record->path + skipped);
	script->calls[script->count++] = call;
}

static void record_library(void)
{
	const char *paths[MAX_DESCRIPTORS] = { 0 };
	const struct sim_record *record;
	size_t count;

	sim_trace_start();
	open_and_read_all();
	record = sim_trace_stop(&count);
	bench_expect(count <= MAX_CALLS, "room for the trace");

	for (; count--; record++) {
		int fd = record->call == SIM_OPEN ? (int)record->result : record->fd;

		if (fd < 0 || fd >= MAX_DESCRIPTORS)
			continue;
		if (record->call == SIM_OPEN &&
		    (starts_with(record->path, "/sys/devices/system") ||
		     starts_with(record->path, "/sys/devices/virtual") ||
		     starts_with(record->path, "/proc"))) {
			add_open(record, paths);
			paths[fd] = record->path;
		} else if (paths[fd] && (record->call == SIM_READ || record->call == SIM_CLOSE)) {
			script->calls[script->count++] =
				(struct file_call){ record->call, .fd = fd };
			paths[fd] = record->call == SIM_CLOSE ? NULL : paths[fd];
		}
	}
}

static void replay(char *text, size_t size)
{
	int fds[MAX_DESCRIPTORS] = { 0 };

	for (const struct file_call *at = script->calls; at < script->calls + script->count; at++) {
		if (at->call == SIM_OPEN)
			fds[at->fd] =
				openat(at->dir < 0 ? AT_FDCWD : fds[at->dir], at->path, at->flags);
		else if (at->call == SIM_READ)
			bench_expect(read(fds[at->fd], text, size) >= 0, "read");
		else
			close(fds[at->fd]);
	}
}

static void must_send(int kfd, unsigned long request, void *args)
{
	bench_expect(!ioctl(kfd, request, args), "an ioctl");
}

static void map_mmio(int kfd, uint32_t gpu_id)
{
	struct kfd_ioctl_alloc_memory_of_gpu_args page = {
		.va_addr = MMIO_ADDRESS,
		.size = PAGE,
		.gpu_id = gpu_id,
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE,
	};

	must_send(kfd, AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &page);
	bench_expect(mmap((void *)MMIO_ADDRESS, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, kfd,
			  (off_t)page.mmap_offset) != MAP_FAILED,
		     "mmap");
	must_send(kfd, AMDKFD_IOC_MAP_MEMORY_TO_GPU,
		  &(struct kfd_ioctl_map_memory_to_gpu_args){ page.handle, (uintptr_t)&gpu_id, 1,
							      0 });
}

static void start_device(void)
{
	int kfd = open("/dev/kfd", O_RDWR), render = open("/dev/dri/renderD128", O_RDWR);
	struct kfd_process_device_apertures gpu = { 0 };
	amdgpu_device_handle device;
	uint32_t major, minor;

	must_send(kfd, AMDKFD_IOC_GET_VERSION, &(struct kfd_ioctl_get_version_args){ 0 });
	must_send(kfd, AMDKFD_IOC_GET_PROCESS_APERTURES_NEW,
		  &(struct kfd_ioctl_get_process_apertures_new_args){ (uintptr_t)&gpu, 1, 0 });
	bench_expect(!amdgpu_device_initialize(render, &major, &minor, &device), "libdrm");
	must_send(kfd, AMDKFD_IOC_ACQUIRE_VM,
		  &(struct kfd_ioctl_acquire_vm_args){ .drm_fd = render, .gpu_id = gpu.gpu_id });
	map_mmio(kfd, gpu.gpu_id);
}

static void bare_start_up(unsigned long unused)
{
	static char text[32768];
	int status = -1;
	pid_t child;

	script = mmap(NULL, sizeof(*script), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	bench_expect(script != MAP_FAILED, "mmap");
	child = fork();
	if (!child) {
		record_library();
		_exit(0);
	}
	bench_expect(waitpid(child, &status, 0) == child && !status, "the recording");

	bench_start();
	start_device();
	replay(text, sizeof(text));
	bench_stop(1);
}

BENCH_ROWS({ "Open, acquire, read all properties of one GPU", .machine = "gfx1100",
	     .run = time_start_up, .bare = bare_start_up },
	   { "Open, acquire, read all properties of one GPU of 8 CUs", .machine = "gfx90a",
	     .run = time_start_up, .bare = bare_start_up })
