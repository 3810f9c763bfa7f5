// SPDX-License-Identifier: MIT
#include "thunk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/identity.h"

static bool holds(const void *file, size_t size, const char *text)
{
	return memmem(file, size, text, strlen(text));
}

static struct thunk thunk_in(const void *file, size_t size)
{
	/* Compilers may turn the name DtifCreate into constants of eight bytes. */
	struct thunk thunk = { .yields_to_dtif = holds(file, size, "DtifCrea") };

	/* Every release of the thunk reads this variable, and none of its clients does. */
	if (holds(file, size, "HSA_SVM_GUARD_PAGES"))
		thunk.kind = holds(file, size, IDENTITY) ? THUNK_OURS : THUNK_AMDS;
	else if (holds(file, size, "libhsakmt.so.1"))
		thunk.kind = THUNK_LOADED;
	return thunk;
}

struct thunk thunk_of(const char *path)
{
	const int fd = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	struct thunk thunk = { THUNK_NONE, false };
	void *file = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return thunk;
	if (!fstat(fd, &status))
		file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (file != MAP_FAILED) {
		thunk = thunk_in(file, status.st_size);
		munmap(file, status.st_size);
	}
	return thunk;
}

bool dtif_is_enabled(void)
{
	const char *value = getenv("HSA_ENABLE_DTIF");

	return value && !strcmp(value, "1");
}
