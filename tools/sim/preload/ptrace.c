// SPDX-License-Identifier: MIT
/*
 * A debugger may write to VRAM that its target has mapped without access: the driver does the write
 * for it. The host refuses that for the file that stands in for VRAM, so this writes to the file.
 */
#include <inttypes.h>

#include "preload/export.h"

struct place {
	uint64_t offset;
	uint64_t inode;
};

static bool find_place(pid_t pid, uint64_t address, struct place *place)
{
	char line[256];
	bool found = false;

	snprintf(line, sizeof(line), "/proc/%d/maps", pid);

	FILE *maps = host.fopen(line, "re");

	if (!maps)
		return false;
	while (!found && fgets(line, sizeof(line), maps)) {
		uint64_t start, end;

		if (!strstr(line, "/memfd:" ARENA_NAME " ") ||
		    sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %*s %" SCNu64, &start,
			   &end, &place->offset, &place->inode) != 4)
			continue;
		found = address >= start && address <= end - sizeof(long);
		place->offset += address - start;
	}
	host.fclose(maps);
	return found;
}

/* Opens the file that process @pid holds under @inode, or returns -1. */
static int open_inode(pid_t pid, uint64_t inode)
{
	const struct dirent *entry;
	struct stat status;
	char path[32];
	int fd = -1;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);

	DIR *directory = host.opendir(path);

	if (!directory)
		return -1;
	while (fd < 0 && (entry = readdir(directory)))
		if (!host.fstatat(dirfd(directory), entry->d_name, &status, 0) &&
		    status.st_ino == inode && status.st_size == ARENA_END)
			fd = host.openat(dirfd(directory), entry->d_name, O_WRONLY | O_CLOEXEC);
	host.closedir(directory);
	return fd;
}

static bool poke(pid_t pid, uint64_t address, long word)
{
	struct place place;
	int fd = find_place(pid, address, &place) ? open_inode(pid, place.inode) : -1;

	if (fd < 0)
		return false;

	bool done = pwrite(fd, &word, sizeof(word), place.offset) == sizeof(word);

	host.close(fd);
	return done;
}

static long sim_ptrace(int request, pid_t pid, void *address, void *data)
{
	bool pokes = intercepting() && (request == PTRACE_POKEDATA || request == PTRACE_POKETEXT);
	int saved = errno;
	long result = host.ptrace(request, pid, address, data);

	if (!pokes || !result || errno != EIO)
		return result;
	result = poke(pid, (uintptr_t)address, (long)data) ? 0 : -1;
	errno = result ? EIO : saved;
	return result;
}
EXPORT(sim_ptrace, ptrace);
