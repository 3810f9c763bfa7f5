// SPDX-License-Identifier: MIT
/* Both runtimes read a list with commas up to its first bad entry. They differ in what is bad. */
#include "doctor_masks.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "command.h"

/* Returns the index in @all that @entry names, or -1 after setting the view's fault. */
typedef long choose_fn(struct view *view, const struct view *all, char *entry);

static struct label uuid(const struct node *gpu)
{
	const uint64_t id = gpu->props.UniqueID;

	return id ? label_format("GPU-%016" PRIx64, id) : label_format("GPU-XX");
}

static bool shows(const struct view *view, const struct node *gpu)
{
	for (uint32_t i = 0; i < view->count; i++)
		if (view->gpus[i] == gpu)
			return true;
	return false;
}

static long fault(struct view *view, const char *entry, const char *why)
{
	view->fault = label_format("'%.32s' %s", entry, why);
	return -1;
}

static long check_index(struct view *view, const struct view *all, const char *entry, long index)
{
	struct label why =
		label_format("names no GPU: the numbers run from 0 to %u", all->count - 1);

	if (index >= 0 && index < all->count)
		return index;
	if (all->variable)
		why = label_format("names no GPU: HIP renumbers those that %s leaves, from 0 to %u",
				   all->variable, all->count - 1);
	return fault(view, entry, why.text);
}

static long choose_as_rocr(struct view *view, const struct view *all, char *entry)
{
	size_t length;
	long index = -1;
	char *end;

	while (isspace((unsigned char)*entry))
		entry++;
	for (length = strlen(entry); length && isspace((unsigned char)entry[length - 1]);)
		entry[--length] = '\0';
	if (!length) {
		view->count = 0;
		return fault(view, entry, "is an empty entry, on which ROCr fails to start");
	}
	if (toupper((unsigned char)*entry) != 'G') {
		index = (int32_t)strtol(entry, &end, 0);
		index = *end ? fault(view, entry, "is neither a number nor a UUID")
			     : check_index(view, all, entry, index);
	} else {
		uint32_t matches = 0;

		for (uint32_t i = 0; i < all->count && length > strlen("GPU-"); i++) {
			if (all->gpus[i]->props.UniqueID &&
			    !strncasecmp(uuid(all->gpus[i]).text, entry, length)) {
				matches++;
				index = i;
			}
		}
		if (matches != 1)
			index = fault(view, entry,
				      matches ? "fits several GPUs" : "is no GPU's UUID");
	}
	return index >= 0 && shows(view, all->gpus[index]) ? fault(view, entry, "is repeated")
							   : index;
}

static long choose_as_hip(struct view *view, const struct view *all, char *entry)
{
	const long index = strtol(entry, NULL, 10);

	if (strstr(entry, "GPU-")) {
		for (uint32_t i = 0; i < all->count; i++)
			if (strstr(uuid(all->gpus[i]).text, entry))
				return i;
		return fault(view, entry, "is no GPU's UUID");
	}
	if (strcmp(entry, label_format("%ld", index).text) != 0)
		return fault(view, entry, "is not a plain number; even a space counts");
	return check_index(view, all, entry, index);
}

static struct view copy_of(const struct view *all)
{
	struct view view = { .gpus = allocate(all->count, sizeof(void *)), .count = all->count };

	memcpy(view.gpus, all->gpus, all->count * sizeof(void *));
	return view;
}

/* At most @limit entries count, and a comma at the end is none. */
static void apply(struct view *view, const struct view *all, char *list, choose_fn *choose,
		  uint32_t limit)
{
	view->count = 0;
	if (!*list)
		view->fault = label_format("an empty list is not the same as none");
	for (; list && *list && limit; limit--) {
		const long index = choose(view, all, strsep(&list, ","));

		if (index < 0)
			break;
		if (!shows(view, all->gpus[index]))
			view->gpus[view->count++] = all->gpus[index];
	}
}

struct view view_of_rocr(const struct system *system)
{
	struct view all = { .gpus = allocate(system->gpu_count, sizeof(void *)) };
	const char *value = getenv("ROCR_VISIBLE_DEVICES");
	struct view view;
	char *list;

	for_each_node(node, system)
		if (node_is_gpu(node))
			all.gpus[all.count++] = node;
	if (!value)
		return all;
	view = copy_of(&all);
	view.variable = "ROCR_VISIBLE_DEVICES";
	list = format_text("%s", value);
	apply(&view, &all, list, choose_as_rocr, all.count);
	free(list);
	free(all.gpus);
	return view;
}

/* HIP drops double quotes around a value, with the spaces outside them. */
static char *unquote(char *value)
{
	char *open = value + strspn(value, " ");
	char *close = strrchr(value, '"');

	if (*open != '"' || close == open || close[1 + strspn(close + 1, " ")])
		return value;
	*close = '\0';
	return open + 1;
}

struct view view_of_hip(const struct view *rocr)
{
	static const char *const variables[] = { "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES" };
	struct view view = copy_of(rocr);

	for (size_t i = 0; i < ARRAY_SIZE(variables) && rocr->count && !view.variable; i++) {
		const char *value = getenv(variables[i]);
		char *copy = format_text("%s", value ? value : "");
		char *list = unquote(copy);

		/* Quotes around nothing count as unset, and nothing at all does not. */
		if (value && (*list || !*value)) {
			view.variable = variables[i];
			apply(&view, rocr, list, choose_as_hip, UINT32_MAX);
		}
		free(copy);
	}
	return view;
}
