// SPDX-License-Identifier: MIT
#include "preload/host.h"

#include <dlfcn.h>

struct host host;
size_t host_page_size;

#define RESOLVE(name) host.name = (__typeof__(host.name))dlsym(RTLD_NEXT, #name);

__attribute__((no_sanitize("address", "undefined"))) void host_resolve(void)
{
	if (host_page_size)
		return;
	HOST_FUNCTIONS(RESOLVE)
	host_page_size = host.sysconf(_SC_PAGESIZE);
}

/* AddressSanitizer refuses to start behind a preloaded library unless it is told not to mind. */
__attribute__((no_sanitize("address", "undefined"))) static const char *asan_options(void)
{
	return "verify_asan_link_order=0";
}
EXPORT(asan_options, __asan_default_options);
