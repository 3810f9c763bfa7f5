// SPDX-License-Identifier: MIT
#include "rocr.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

/* This command would not do, since it brings a libhsakmt of its own. */
#define ANY_PROGRAM "/bin/sh"

static bool read_at(int fd, void *data, size_t size, uint64_t offset)
{
	return pread(fd, data, size, offset) == (ssize_t)size;
}

/* False unless @program is machine code. @loader is then empty if it names none. */
static bool read_loader(const char *program, struct path *loader)
{
	const int fd = open(program, O_RDONLY | O_CLOEXEC);
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	bool is_elf;

	*loader = (struct path){ 0 };
	if (fd < 0)
		return false;
	is_elf = read_at(fd, &header, sizeof(header), 0) &&
		 !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64;
	for (unsigned int i = 0; is_elf && i < header.e_phnum; i++)
		if (read_at(fd, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment)) &&
		    segment.p_type == PT_INTERP && segment.p_filesz < sizeof(loader->text))
			read_at(fd, loader->text, segment.p_filesz, segment.p_offset);
	close(fd);
	return is_elf;
}

bool program_is_static(const char *program)
{
	struct path loader;

	return read_loader(program, &loader) && !loader.text[0];
}

static _Noreturn void become_listing(const char *loader, const char *program, const char *preload,
				     int output)
{
	const char *preloads = getenv("LD_PRELOAD");

	dup2(output, STDOUT_FILENO);
	close(STDERR_FILENO);
	/* Last, since an earlier preload answers for its soname. */
	if (preload)
		setenv("LD_PRELOAD", format_text("%s %s", preloads ? preloads : "", preload), 1);
	/* With this, it goes on past a library that it cannot find. */
	setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);
	execl(loader, loader, "--list", program, (char *)NULL);
	_exit(EXIT_FAILURE);
}

/* Only the loader knows its own search, so it is asked as ldd(1) asks it. The caller frees this. */
static char *list_libraries(const char *program, const char *preload)
{
	char *listing = NULL;
	struct path loader;
	size_t room = 0;
	FILE *output;
	int ends[2];
	pid_t child;

	if (!read_loader(program, &loader) || !loader.text[0] || pipe2(ends, O_CLOEXEC))
		return NULL;
	child = fork();
	if (!child)
		become_listing(loader.text, program, preload, ends[1]);
	close(ends[1]);

	output = fdopen(ends[0], "r");
	if (output && getdelim(&listing, &room, '\0', output) < 0) {
		free(listing);
		listing = NULL;
	}
	if (output)
		fclose(output);
	if (child > 0)
		waitpid(child, NULL, 0);
	return listing;
}

/* A line is "NAME => PATH (ADDRESS)", "PATH (ADDRESS)" or "NAME => not found". */
static struct path listed_path(const char *listing, const char *library)
{
	struct path path = { 0 };

	for (const char *next = listing; next && *next; next += strspn(next, "\n")) {
		const int length = strcspn(next, "\n");
		struct path line = path_format("%.*s", length, next);
		char *arrow = strstr(line.text, " => "), *end = strrchr(line.text, '(');
		const char *start =
			arrow ? arrow + strlen(" => ") : line.text + strspn(line.text, "\t ");

		next += length;
		if (!end || end <= start)
			continue;
		end[-1] = '\0';
		if (!strncmp(basename(start), library, strlen(library)) &&
		    realpath(start, path.text))
			return path;
	}
	return (struct path){ 0 };
}

static bool find_rocr(const char *program, const char *preload, struct rocr *rocr)
{
	char *listing = list_libraries(program, preload);

	rocr->path = listed_path(listing, "libhsa-runtime64");
	rocr->library = listed_path(listing, "libhsakmt.so");
	rocr->thunk = thunk_of(rocr->path.text);
	free(listing);
	return rocr->path.text[0];
}

bool rocr_of_program(const char *program, struct rocr *rocr)
{
	return find_rocr(program, NULL, rocr);
}

bool rocr_of_system(struct rocr *rocr)
{
	return find_rocr(ANY_PROGRAM, ROCR, rocr) ||
	       find_rocr(ANY_PROGRAM, "/opt/rocm/lib/" ROCR, rocr);
}

struct path library_path(const char *name)
{
	char *listing = list_libraries(ANY_PROGRAM, name);
	const struct path path = listed_path(listing, name);

	free(listing);
	return path;
}
