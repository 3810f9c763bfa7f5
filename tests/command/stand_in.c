// SPDX-License-Identifier: MIT
/* Finds a thunk as ROCr does. THUNK builds one like AMD's in, and DTIF adds ROCr 7's way round it.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef ONLY_THUNK
#define THUNK_SCOPE
#elif defined(THUNK)
#define THUNK_SCOPE static
#endif

#ifdef THUNK
THUNK_SCOPE int hsaKmtOpenKFD(void)
{
	const int fd = open("/dev/kfd", O_RDWR);

	printf("AMD's thunk, with guards of %s\n", getenv("HSA_SVM_GUARD_PAGES") ?: "one page");
	return fd < 0;
}
#else
int hsaKmtOpenKFD(void);
#endif

#ifndef ONLY_THUNK
int hsa_init(void)
{
#ifdef DTIF
	const char *enabled = getenv("HSA_ENABLE_DTIF");

	if (enabled && !strcmp(enabled, "1")) {
		void *library = dlopen("libdtif.so", RTLD_LAZY);
		void *(*create)(const char *) = dlsym(library, "DtifCreate");
		int (*open_kfd)(void) = dlsym(library, "hsaKmtOpenKFD");

		puts("through libdtif");
		return !library || !create("HSA") || open_kfd();
	}
#endif
	return hsaKmtOpenKFD();
}
#endif
