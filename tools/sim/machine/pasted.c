// SPDX-License-Identifier: MIT
/*
 * Turns a file that has been through people's hands back into what the kernel wrote, or says which
 * line cannot be trusted. Whatever reads the machine afterwards meets only the kernel's forms.
 */
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

#define DIGITS	   "0123456789"
#define MAX_QUOTED 60

/* Files of "NAME NUMBER" lines, each with the names that every kernel writes. */
static const struct table_form {
	const char *pattern;
	const char *names;
} table_forms[] = {
	{ "*/mem_banks/*/properties", "heap_type size_in_bytes flags width mem_clk_max" },
	{ "*/caches/*/properties", "processor_id_low level size type" },
	{ "*_links/*/properties", "type node_from node_to weight flags" },
	{ "*/nodes/*/properties",
	  "cpu_cores_count simd_count max_engine_clk_ccompute mem_banks_count caches_count "
	  "io_links_count cpu_core_id_base simd_id_base max_waves_per_simd lds_size_in_kb "
	  "wave_front_size array_count simd_arrays_per_engine cu_per_simd_array simd_per_cu "
	  "max_slots_scratch_cu vendor_id device_id location_id" },
	{ "*/system_properties", "" },
	{ "dev/dri/renderD*[0-9]", "device_id family ids_flags" },
	{ MACHINE_MANIFEST, "format" },
};

/* Files of one value, each with the characters that it is made of. */
static const struct value_form {
	const char *pattern;
	const char *characters;
	const char *description;
} value_forms[] = {
	{ "*/gpu_id", DIGITS, "a number" },
	{ "*/generation_id", DIGITS, "a number" },
	{ "*/index*/level", DIGITS, "a number" },
	{ "*/index*/coherency_line_size", DIGITS, "a number" },
	{ "*/index*/ways_of_associativity", DIGITS, "a number" },
	{ "*/index*/physical_line_partition", DIGITS, "a number" },
	{ "*/index*/size", DIGITS "KMG", "a size such as 32K" },
	{ "*/distance", DIGITS " ", "numbers" },
	{ "*/online", DIGITS ",-", "a list such as 0-3,8" },
	{ "*/possible", DIGITS ",-", "a list such as 0-3,8" },
	{ "*/present", DIGITS ",-", "a list such as 0-3,8" },
	{ "*/*cpu*list", DIGITS ",-", "a list such as 0-3,8" },
	{ "*/*cpu*map", DIGITS "abcdef,", "a mask such as 0f,ffffffff" },
	{ "*/index*/type", NULL, "one line" },
	{ "*/name", NULL, "one line" },
	{ MACHINE_MODULE "/*", NULL, "one line" },
};

struct paste {
	struct tree *tree;
	const char *source;
	bool is_manifest;
	unsigned int line;
	FILE *clean;
	char *clean_text; /* valid after a flush */
	size_t clean_size;
};

static struct span whole_line(struct property line)
{
	return (struct span){ line.name.start,
			      line.value.length
				      ? line.value.start + line.value.length - line.name.start
				      : line.name.length };
}

static void refuse(const struct paste *paste, struct property line, const char *expected)
{
	const struct span text = whole_line(line);
	char quoted[MAX_QUOTED + 1] = "";

	for (int i = 0; i < text.length && i < MAX_QUOTED; i++)
		quoted[i] = isprint((unsigned char)text.start[i]) ? text.start[i] : '?';
	tree_fail(paste->tree, "%s:%u: expected %s, not '%s'", paste->source, paste->line, expected,
		  quoted);
}

static bool is_made_of(struct span span, const char *characters)
{
	return strspn(span.start, characters) >= (size_t)span.length;
}

/* Skips blank lines, comments and the fences of Markdown. */
static bool next_line(struct paste *paste, const char **text, struct property *line)
{
	while (!paste->tree->failed && property_next(text, line)) {
		paste->line++;
		if (line->name.length && !strchr("#`", *line->name.start))
			return true;
	}
	return false;
}

/* This one long line is often wrapped, and the kernel may cut it short. */
static void clean_sibling_map(struct paste *paste, const char **text, struct property line)
{
	struct span bits = line.value;
	char last = ',';

	fputs("sibling_map ", paste->clean);
	for (;;) {
		for (int i = 0; i < bits.length; i++) {
			if (bits.start[i] == ' ')
				continue;
			if (!strchr(last == ',' ? "01" : ",", bits.start[i]))
				refuse(paste, line, "the sibling map's 0s and 1s between commas");
			last = bits.start[i];
			fputc(last, paste->clean);
		}
		if (!strspn(*text + strspn(*text, "\n"), DIGITS ",") ||
		    !next_line(paste, text, &line))
			break;
		bits = whole_line(line);
	}
	fputc('\n', paste->clean);
}

static bool is_free_text(const struct paste *paste, const char *name)
{
	return paste->is_manifest && strcmp(name, "format") != 0 && strcmp(name, "dkms") != 0 &&
	       strcmp(name, "kfd_minor") != 0;
}

static void clean_property(struct paste *paste, struct property line)
{
	char name[64] = "";
	uint64_t value, earlier;

	for (int i = 0; i < line.name.length && i + 1 < (int)sizeof(name); i++)
		name[i] = tolower((unsigned char)line.name.start[i]);
	if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz_" DIGITS)] ||
	    !isalpha((unsigned char)*name)) {
		refuse(paste, line, "a name and a number");
		return;
	}
	if (span_number(line.value, &value)) {
		fflush(paste->clean);
		if (!property_find(paste->clean_text, name, &earlier))
			fprintf(paste->clean, "%s %" PRIu64 "\n", name, value);
		else if (earlier != value)
			refuse(paste, line, "one value for each name");
	} else if (!strcmp(name, "unique_id") &&
		   !memchr(line.value.start, '_', line.value.length)) {
		/* Someone hid the serial number, and 0 says that there is none.
		 * An underscore means instead that the next line was joined to this one. */
		fputs("unique_id 0\n", paste->clean);
	} else if (!strcmp(name, "hive_id")) {
		refuse(paste, line,
		       "a number (to hide it, give the GPUs of each hive the same new one)");
	} else if (!is_free_text(paste, name)) {
		refuse(paste, line, "a name and a number");
	}
}

static void clean_table(struct paste *paste, const char *text, const struct table_form *form)
{
	struct property line;
	uint64_t value;

	while (next_line(paste, &text, &line))
		if (span_is(line.name, "sibling_map"))
			clean_sibling_map(paste, &text, line);
		else
			clean_property(paste, line);

	fflush(paste->clean);
	for (const char *name = form->names; *name; name += strspn(name, " ")) {
		const int length = strcspn(name, " ");

		if (!property_find(paste->clean_text, PATH("%.*s", length, name), &value))
			tree_fail(paste->tree, "%s has no line \"%.*s NUMBER\"", paste->source,
				  length, name);
		name += length;
	}
}

static void clean_value(struct paste *paste, const char *text, const struct value_form *form)
{
	struct property line;

	if (next_line(paste, &text, &line)) {
		const struct span value = whole_line(line);

		if (form->characters && !is_made_of(value, form->characters))
			refuse(paste, line, form->description);
		fwrite(value.start, 1, value.length, paste->clean);
	}
	fputc('\n', paste->clean);
	if (next_line(paste, &text, &line))
		refuse(paste, line, "the end of the file");
}

/* False for a file of no known form. */
static bool clean_file(struct paste *paste, const char *path, const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(table_forms); i++) {
		if (!fnmatch(table_forms[i].pattern, path, 0)) {
			clean_table(paste, text, &table_forms[i]);
			return true;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(value_forms); i++) {
		if (!fnmatch(value_forms[i].pattern, path, 0)) {
			clean_value(paste, text, &value_forms[i]);
			return true;
		}
	}
	return false;
}

char *pasted_read(struct tree *tree, const char *source, const char *path)
{
	struct paste paste = { .tree = tree,
			       .source = source,
			       .is_manifest = !strcmp(path, MACHINE_MANIFEST) };
	char *text = text_read(source);

	if (!text) {
		tree_fail(tree, "%s: %s", source,
			  errno == EILSEQ ? "not plain text; save it as UTF-8" : strerror(errno));
		return NULL;
	}
	paste.clean = open_memstream(&paste.clean_text, &paste.clean_size);
	if (paste.clean && *text && !clean_file(&paste, path, text))
		fputs(text, paste.clean);
	if (!paste.clean || fclose(paste.clean))
		tree_fail(tree, "out of memory");
	free(text);
	if (!tree->failed)
		return paste.clean_text;
	free(paste.clean_text);
	return NULL;
}
