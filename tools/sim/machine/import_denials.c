// SPDX-License-Identifier: MIT
/* Copies a "denials" file, and refuses a line that could have no effect on the machine. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "denials.h"
#include "parts.h"

struct check {
	const struct tree *tree;
	const char *source; /* a capture can hold files that no machine needs */
	const struct gpu_list *gpus;
	struct denial_rule *earlier;
	size_t count;
};

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* A rule may name one of the host's files too, except where the machine hides those. */
static bool exists(const struct check *check, const char *path)
{
	if (tree_has(check->tree, path) || !access(PATH("%s%s", check->source, path), F_OK))
		return true;
	return !starts_with(path, "/sys/") && !starts_with(path, "/dev/dri") &&
	       !starts_with(path, "/dev/kfd") && !access(path, F_OK);
}

static const char *check_gpu(const struct gpu_list *gpus, uint32_t minor)
{
	for (uint32_t i = 0; i < gpus->count; i++)
		if (gpus->nodes[i].minor == minor)
			return NULL;
	return "no GPU of this machine has that render node";
}

static const char *check_rule(const struct denial_rule *rule, void *context)
{
	struct check *check = context;
	struct denial_rule *rules;

	if (rule->what == DENIED_GPU)
		return check_gpu(check->gpus, rule->number);
	if (!exists(check, rule->path))
		return "this machine has no such path";
	if (rule->what == DENIED_READ && starts_with(rule->path, "/dev"))
		return "nothing reads a device; deny 'open' or 'mmap' instead";
	if (rule->what == DENIED_MMAP && !starts_with(rule->path, "/dev"))
		return "only the mmap of a device can be denied";

	for (size_t i = 0; i < check->count; i++)
		if (check->earlier[i].what == rule->what &&
		    check->earlier[i].number != rule->number &&
		    !strcmp(check->earlier[i].path, rule->path))
			return "an earlier line gives this path another errno";
	rules = reallocarray(check->earlier, check->count + 1, sizeof(*rules));
	if (!rules)
		return "out of memory";
	rules[check->count++] = *rule;
	check->earlier = rules;
	return NULL;
}

/* An editor may add ".txt", and a person a capital. */
static void refuse_other_names(struct tree *tree, const char *directory)
{
	static const char *const names[] = { "denials.txt", "Denials", "Denials.txt", "DENIALS",
					     "denial" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!access(PATH("%s/%s", directory, names[i]), F_OK))
			tree_fail(tree, "%s/%s would be ignored; name it '" MACHINE_DENIALS "'",
				  directory, names[i]);
}

void import_denials(struct tree *tree, const char *directory, const struct gpu_list *gpus)
{
	const struct path source = path_format("%s/" MACHINE_DENIALS, directory);
	struct check check = { .tree = tree, .source = directory, .gpus = gpus };
	unsigned int line;
	const char *why;
	char *text;

	import_files(tree, source.text, MACHINE_DENIALS);
	text = tree_read(tree, MACHINE_DENIALS);
	if (!text)
		refuse_other_names(tree, directory);
	why = denials_parse(text, check_rule, &check, &line);
	if (why)
		tree_fail(tree, "%s:%u: %s", source.text, line, why);
	free(check.earlier);
	free(text);
}
