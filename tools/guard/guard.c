// SPDX-License-Identifier: MIT
/*
 * What "hsakmt run" preloads to keep its promise. A script, or a program that loads ROCr itself,
 * may come to use any ROCr. But every thunk must open /dev/kfd, so this stops AMD's when it tries
 * to.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "thunk.h"

#define EXIT_LAUNCH_FAILED 125

static void check_opener(const void *code)
{
	Dl_info object, program;
	struct thunk thunk;
	bool is_program;

	if (!dladdr(code, &object))
		return;
	/* The loader knows a program only by the name that it was called by. */
	is_program = dladdr((void *)getauxval(AT_PHDR), &program) &&
		     program.dli_fbase == object.dli_fbase;
	thunk = thunk_of(is_program ? "/proc/self/exe" : object.dli_fname);
	if (thunk.kind != THUNK_AMDS)
		return;

	fprintf(stderr, "hsakmt: %s was about to use AMD's thunk: %s\n", object.dli_fname,
		thunk.yields_to_dtif ? "set HSA_ENABLE_DTIF=1 for it" : REBUILD_REMEDY);
	_exit(EXIT_LAUNCH_FAILED);
}

static int guarded_open(const char *name, void **next, const void *caller, const char *path,
			int flags, va_list rest)
{
	const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
	int (*real)(const char *, int, ...) = __atomic_load_n(next, __ATOMIC_RELAXED);

	if (!real) {
		real = dlsym(RTLD_NEXT, name);
		__atomic_store_n(next, real, __ATOMIC_RELAXED);
	}
	if (path && !strcmp(path, "/dev/kfd"))
		check_opener(caller);
	return real(path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

#define GUARD(function)                                                                          \
	__attribute__((visibility("default"))) int guard_##function(const char *path, int flags, \
								    ...) __asm__(#function);     \
	int guard_##function(const char *path, int flags, ...)                                   \
	{                                                                                        \
		static void *next;                                                               \
		va_list rest;                                                                    \
		int fd;                                                                          \
                                                                                                 \
		va_start(rest, flags);                                                           \
		fd = guarded_open(#function, &next, __builtin_return_address(0), path, flags,    \
				  rest);                                                         \
		va_end(rest);                                                                    \
		return fd;                                                                       \
	}

GUARD(open)
GUARD(open64)
