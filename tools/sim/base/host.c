// SPDX-License-Identifier: MIT
#include "base/host.h"

#include <dlfcn.h>
#include <pthread.h>

#define ASIDE_START 0x200000000000
#define ASIDE_SIZE  0x100000000000
#define CACHE_LINE  64

struct host host;
struct settings settings;

static char *wiped_page;
static size_t wiped_bytes;

#define RESOLVE(name) host.name = (__typeof__(host.name))dlsym(RTLD_NEXT, #name);

UNCHECKED void host_resolve(void)
{
	if (host.page_size)
		return;
	HOST_FUNCTIONS(RESOLVE)
	settings.page_size = host.page_size = host.sysconf(_SC_PAGESIZE);
}

int64_t kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
	int saved = errno;
	int64_t result = or_errno(host.syscall(number, a, b, c, d, e, f));

	errno = saved;
	return result;
}

void *host_map_aside(size_t size, int fd, uint64_t offset)
{
	static _Atomic uint64_t used;
	uint64_t place = atomic_fetch_add(&used, round_up(size, host.page_size)) % ASIDE_SIZE;
	int64_t address = KERNEL(mmap, ASIDE_START + place, size, PROT_READ | PROT_WRITE,
				 fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd, offset);

	return address < 0 ? NULL : (void *)address;
}

void *fork_local(size_t size)
{
	if (!wiped_page) {
		host_resolve();
		wiped_page = host_map_aside(host.page_size, -1, 0);
		if (!wiped_page)
			abort();
		KERNEL(madvise, wiped_page, host.page_size, MADV_WIPEONFORK);
	}

	void *memory = wiped_page + wiped_bytes;

	wiped_bytes += round_up(size, CACHE_LINE);
	return memory;
}

/* For emulators that take the advice and ignore it. */
static void wipe_in_child(void)
{
	if (wiped_page)
		memset(wiped_page, 0, wiped_bytes);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, wipe_in_child);
}
