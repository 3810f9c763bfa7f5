// SPDX-License-Identifier: MIT
/*
 * The program takes this command's place, so the command cannot clean up after it. Instead, every
 * process of the simulation inherits one locked descriptor, and a detached janitor removes the
 * directory when the lock comes free. It also removes what killed janitors have left.
 */
#include "sim_root.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "machine.h"

#define PREFIX "hsakmt-sim."

/* Above the numbers that programs and shell scripts choose for themselves. */
#define LOCK_DESCRIPTOR 512

/* The lock file gets its name only once it is locked, or another janitor could take it for stale.
 */
static bool hold(const char *root)
{
	const struct path unnamed = path_format("%s/" MACHINE_LOCK ".new", root);
	const int fd = open(unnamed.text, O_RDWR | O_CREAT | O_EXCL, 0600);
	bool held;

	if (fd < 0)
		return false;
	held = !flock(fd, LOCK_SH) && !rename(unnamed.text, PATH("%s/" MACHINE_LOCK, root));
	if (!held || fcntl(fd, F_DUPFD, LOCK_DESCRIPTOR) >= 0)
		close(fd);
	return held;
}

static void remove_if_unused(const char *root, bool wait)
{
	struct stat status;
	int fd;

	if (lstat(root, &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
		return;
	fd = open(PATH("%s/" MACHINE_LOCK, root), O_RDWR | O_NOFOLLOW);
	if (fd < 0)
		return;
	if (!flock(fd, wait ? LOCK_EX : LOCK_EX | LOCK_NB))
		machine_remove(root);
	close(fd);
}

static void sweep(const char *directory)
{
	DIR *entries = opendir(directory);
	const struct dirent *entry;

	if (!entries)
		return;
	while ((entry = readdir(entries)))
		if (!strncmp(entry->d_name, PREFIX, strlen(PREFIX)))
			remove_if_unused(PATH("%s/%s", directory, entry->d_name), false);
	closedir(entries);
}

/* The janitor must hold neither the lock nor a pipe whose end someone waits for. */
static void close_descriptors(void)
{
	DIR *entries;
	const struct dirent *entry;

	close(STDIN_FILENO); /* leaves room for the listing under any limit */
	entries = opendir("/proc/self/fd");
	if (!entries)
		_exit(EXIT_FAILURE);
	while ((entry = readdir(entries))) {
		const int fd = strtol(entry->d_name, NULL, 10);

		if (fd != dirfd(entries))
			close(fd);
	}
	closedir(entries);
}

/* The janitor is a grandchild, so that the program has no child that it did not start. */
static bool start_janitor(const char *directory, const char *root)
{
	/* A container's first process adopts orphans, and takes them with it when it ends. */
	const bool can_outlive = getpid() != 1;
	const pid_t child = fork();

	if (child < 0)
		return false;
	if (child) {
		waitpid(child, NULL, 0);
		return true;
	}
	setsid();
	if (chdir("/") || (can_outlive && fork()))
		_exit(EXIT_SUCCESS);
	close_descriptors();
	sweep(directory);
	remove_if_unused(root, can_outlive);
	_exit(EXIT_SUCCESS);
}

bool sim_root_create(struct path *root)
{
	const char *variable = getenv("TMPDIR");
	char directory[PATH_MAX];
	bool made;

	if (!variable || !realpath(variable, directory) || strpbrk(directory, PRELOAD_SEPARATORS))
		strcpy(directory, "/tmp");
	*root = path_format("%s/" PREFIX "XXXXXX", directory);
	made = mkdtemp(root->text);
	if (made && hold(root->text) && start_janitor(directory, root->text))
		return true;
	complain("cannot set up a directory in %s: %s", directory, strerror(errno));
	if (made)
		machine_remove(root->text);
	return false;
}
