// SPDX-License-Identifier: MIT
#include "topology/override.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "topology/scan.h"
#include "util/config.h"
#include "util/finding.h"
#include "util/util.h"

#define VARIABLE "HSA_OVERRIDE_GFX_VERSION"

/* Returns -1 for any other character. */
static int hex_digit(char c)
{
	if (is_digit(c))
		return c - '0';
	c |= 'a' - 'A';
	return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* A decimal, or the one letter that stands for it in a compiler's name. */
static bool scan_part(const char **text, uint64_t *part)
{
	if (is_digit(**text))
		return scan_number(text, UINT8_MAX, part);
	if (hex_digit(**text) < 0)
		return false;
	*part = hex_digit(*(*text)++);
	return true;
}

static bool parse_dotted(const char *text, uint32_t *gfx)
{
	uint64_t major, minor, stepping = 0;

	if (!scan_number(&text, GFX_MAX_MAJOR, &major) || !scan_char(&text, '.') ||
	    !scan_part(&text, &minor) || (scan_char(&text, '.') && !scan_part(&text, &stepping)))
		return false;
	*gfx = GFX(major, minor, stepping);
	return !*text;
}

/* The last two characters are the minor version and the stepping, and the rest is decimal. */
static bool parse_target(const char *text, uint32_t *gfx)
{
	size_t length = strlen(text);
	int major = 0, minor, stepping;

	if (length < 3 || length > 4)
		return false;
	for (; length > 2; length--, text++) {
		if (!is_digit(*text))
			return false;
		major = 10 * major + (*text - '0');
	}
	minor = hex_digit(text[0]);
	stepping = hex_digit(text[1]);
	if (major > GFX_MAX_MAJOR || minor < 0 || stepping < 0)
		return false;
	*gfx = GFX(major, minor, stepping);
	return true;
}

bool override_parse(const char *text, uint32_t *gfx)
{
	bool is_dotted = strchr(text, '.');

	if (!strncasecmp(text, "gfx", 3))
		text += 3;
	if (!(is_dotted ? parse_dotted(text, gfx) : parse_target(text, gfx)))
		return false;

	/* The driver knows nothing older, so "103" is a slip and not gfx1.0.3. 0.0.0 is none. */
	return *gfx >= GFX_OLDEST || (is_dotted && !*gfx);
}

/* @entry is from the environment, and its name has @length characters. */
static void read_variable(struct overrides *overrides, const char *entry, size_t length,
			  uint32_t node_id)
{
	char name[64], text[64];
	uint32_t gfx = 0;
	int err;

	snprintf(name, sizeof(name), "%.*s", (int)length, entry);
	err = config_text(name, text, sizeof(text));
	if (!err)
		return;

	if (err < 0 || !override_parse(text, &gfx) ||
	    overrides->count == ARRAY_SIZE(overrides->nodes)) {
		snprintf(overrides->unreadable, sizeof(overrides->unreadable), "%s=%s", name,
			 err < 0 ? "..." : text);
	} else if (node_id == NO_NODE) {
		overrides->global = gfx;
	} else {
		overrides->nodes[overrides->count].node_id = node_id;
		overrides->nodes[overrides->count++].gfx = gfx;
	}
}

/* Searches the environment, since a variable may name a node that does not exist. */
void overrides_read(struct overrides *overrides)
{
	memset(overrides, 0, sizeof(*overrides));
	for (char **entry = environ; entry && *entry; entry++) {
		uint64_t node_id = NO_NODE;
		const char *end;

		if (strncmp(*entry, VARIABLE, strlen(VARIABLE)) != 0)
			continue;
		end = *entry + strlen(VARIABLE);
		if (scan_char(&end, '_') && !scan_number(&end, NO_NODE - 1, &node_id))
			continue;
		if (*end == '=')
			read_variable(overrides, *entry, end - *entry, node_id);
	}
}

static const uint32_t *find_for_node(const struct overrides *overrides, uint32_t node_id)
{
	for (uint32_t i = 0; i < overrides->count; i++)
		if (overrides->nodes[i].node_id == node_id)
			return &overrides->nodes[i].gfx;
	return NULL;
}

uint32_t overrides_choose(const struct overrides *overrides, uint32_t node_id, uint32_t gfx)
{
	const uint32_t *own = find_for_node(overrides, node_id);

	if (own)
		return *own;
	/* Code for another major version hangs the GPU, so that takes the form for one node. */
	return !gfx || GFX_MAJOR(gfx) == GFX_MAJOR(overrides->global) ? overrides->global : 0;
}

struct id_list {
	char text[256];
};

static void id_list_add(struct id_list *list, uint32_t id)
{
	size_t used = strlen(list->text);

	snprintf(list->text + used, sizeof(list->text) - used, "%s%u", used ? ", " : "", id);
}

static void report_spared_gpus(const struct overrides *overrides, const struct node *nodes,
			       uint32_t count)
{
	const struct node *first = NULL;
	struct id_list spared = { "" };
	uint32_t gfx = overrides->global;

	for (const struct node *node = nodes; node < nodes + count; node++) {
		if (!node->gpu_id || node->props.OverrideEngineId.Value ||
		    find_for_node(overrides, node->id))
			continue;
		id_list_add(&spared, node->id);
		first = first ? first : node;
	}
	if (!first)
		return;

	finding_report(FINDING_IGNORED_OVERRIDE,
		       "set " VARIABLE "_N instead, for each node N that needs it",
		       VARIABLE "=%u.%u.%u is not applied to node %s: node %u is " GFX_FORMAT
				", another major version",
		       GFX_ARGS(gfx), spared.text, first->id, GFX_ARGS(first->gfx));
}

static void report_stray(uint32_t node_id, const struct node *nodes, uint32_t count)
{
	struct id_list gpus = { "" };

	for (const struct node *node = nodes; node < nodes + count; node++)
		if (node->gpu_id)
			id_list_add(&gpus, node->id);
	/* A machine without GPUs is normal, whatever the user's profile sets. */
	if (gpus.text[0])
		finding_report(FINDING_IGNORED_OVERRIDE, "end its name with a GPU node's number",
			       VARIABLE "_%u is ignored: node %u is no GPU (GPU nodes: %s)",
			       node_id, node_id, gpus.text);
}

void overrides_report(const struct overrides *overrides, const struct node *nodes, uint32_t count)
{
	if (overrides->unreadable[0])
		finding_report(FINDING_BAD_OVERRIDE, "write it as 10.3.0 or gfx1030, or unset it",
			       "%s is not a gfx version", overrides->unreadable);
	if (overrides->global)
		report_spared_gpus(overrides, nodes, count);

	for (uint32_t i = 0; i < overrides->count; i++) {
		uint32_t id = overrides->nodes[i].node_id;

		if (id >= count || !nodes[id].gpu_id)
			report_stray(id, nodes, count);
	}
}
