// SPDX-License-Identifier: MIT
/* Copies files that come from outside, whichever way an archive or a copy has left them. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "parts.h"

/* A machine's own files lie less deep, so only a loop of links gets here. */
#define MAX_DEPTH 8

static void copy(struct tree *tree, const char *source, const char *path, unsigned int depth);

/* What file managers leave behind. */
static bool is_litter(const char *name)
{
	return name[0] == '.' || !strcmp(name, "Thumbs.db") || !strcmp(name, "desktop.ini");
}

static void copy_entries(struct tree *tree, const char *source, const char *path,
			 unsigned int depth)
{
	DIR *entries = opendir(source);
	const struct dirent *entry;

	if (!entries) {
		tree_fail(tree, "%s: %s", source, strerror(errno));
		return;
	}
	while (!tree->failed && (entry = readdir(entries)))
		if (!is_litter(entry->d_name))
			copy(tree, PATH("%s/%s", source, entry->d_name),
			     PATH("%s/%s", path, entry->d_name), depth + 1);
	closedir(entries);
}

/* Sysfs has links that lead back up its tree. What a machine needs of them is made anew. */
static bool is_back_link(const char *path)
{
	const char *name = strrchr(path, '/');

	return name && (!strcmp(name, "/subsystem") || !strcmp(name, "/driver") ||
			!strcmp(name, "/firmware_node") ||
			(strstr(path, MACHINE_NUMA) && !strncmp(name, "/cpu", 4)) ||
			(strstr(path, MACHINE_CPUS) && !strncmp(name, "/node", 5)));
}

static void copy(struct tree *tree, const char *source, const char *path, unsigned int depth)
{
	struct stat entry, target;
	char *text;

	if (lstat(source, &entry))
		return;
	if (stat(source, &target)) {
		if (!is_back_link(path))
			tree_fail(tree, "%s is a link that leads nowhere: %s", source,
				  strerror(errno));
	} else if (S_ISREG(target.st_mode)) {
		text = pasted_read(tree, source, path);
		if (text)
			tree_write(tree, path, "%s", text);
		free(text);
	} else if (depth > MAX_DEPTH) {
		tree_fail(tree, "%s lies too deep; do its links form a loop?", source);
	} else if (S_ISDIR(target.st_mode) && !is_back_link(path)) {
		copy_entries(tree, source, path, depth);
	}
}

void import_files(struct tree *tree, const char *source, const char *path)
{
	copy(tree, source, path, 0);
}
