// SPDX-License-Identifier: MIT
#include "os/symbols.h"

#include <dlfcn.h>
#include <elf.h>
#include <string.h>
#include <sys/auxv.h>

#include "util/util.h"

#define VERSION_INDEX 0x7fff /* the top bit only hides a version */

struct image {
	uintptr_t bias; /* what the loader added to the file's addresses */
	const Elf64_Dyn *dynamic;
};

static bool find_image(const void *code, struct image *image)
{
	const Elf64_Phdr *segments;
	const Elf64_Ehdr *header;
	uintptr_t dynamic = 0;
	bool starts_with_header = false;
	Dl_info info;

	if (!dladdr(code, &info) || !info.dli_fbase || memcmp(info.dli_fbase, ELFMAG, SELFMAG) != 0)
		return false;

	header = info.dli_fbase;
	segments = (const void *)((uintptr_t)header + header->e_phoff);
	for (unsigned int i = 0; i < header->e_phnum; i++) {
		if (segments[i].p_type == PT_DYNAMIC)
			dynamic = segments[i].p_vaddr;
		if (segments[i].p_type == PT_LOAD && !segments[i].p_offset && !starts_with_header) {
			image->bias = (uintptr_t)header - segments[i].p_vaddr;
			starts_with_header = true;
		}
	}
	if (!dynamic || !starts_with_header)
		return false;
	image->dynamic = (const void *)(image->bias + dynamic);
	return true;
}

/* Loaders add the bias to some of these addresses in place, and leave others as the file has them.
 */
static const void *find_table(const struct image *image, Elf64_Sxword tag)
{
	for (const Elf64_Dyn *entry = image->dynamic; entry->d_tag != DT_NULL; entry++) {
		uintptr_t address = entry->d_un.d_ptr;

		if (entry->d_tag == tag)
			return (const void *)(address < image->bias ? address + image->bias
								    : address);
	}
	return NULL;
}

/* Only the hash tables know. In GNU's, the last symbol ends the chain of the highest bucket. */
static uint32_t count_symbols(const struct image *image)
{
	const uint32_t *classic = find_table(image, DT_HASH);
	const struct {
		uint32_t bucket_count, first_hashed, filter_words, filter_shift;
		uint64_t filter[];
	} *gnu = find_table(image, DT_GNU_HASH);
	const uint32_t *buckets, *chains;
	uint32_t last = 0;

	if (!gnu)
		return classic ? classic[1] : 0;

	buckets = (const void *)(gnu->filter + gnu->filter_words);
	chains = buckets + gnu->bucket_count;
	for (uint32_t i = 0; i < gnu->bucket_count; i++)
		last = MAX(last, buckets[i]);
	if (last < gnu->first_hashed)
		return gnu->first_hashed;
	while (!(chains[last - gnu->first_hashed] & 1))
		last++;
	return last + 1;
}

static const void *follow(const void *record, uint32_t distance)
{
	return distance ? (const char *)record + distance : NULL;
}

static const char *needed_version(const Elf64_Verneed *file, const char *names, Elf64_Half index)
{
	for (; file; file = follow(file, file->vn_next))
		for (const Elf64_Vernaux *version = follow(file, file->vn_aux); version;
		     version = follow(version, version->vna_next))
			if (version->vna_other == index)
				return names + version->vna_name;
	return NULL;
}

void symbols_visit(const void *code, const char *prefix,
		   void (*visit)(const struct symbol *symbol, void *data), void *data)
{
	const size_t length = strlen(prefix);
	const Elf64_Verneed *needs;
	const Elf64_Half *versions;
	const Elf64_Sym *table;
	struct image image = { 0 };
	const char *names;
	uint32_t count;

	if (!find_image(code, &image))
		return;
	table = find_table(&image, DT_SYMTAB);
	names = find_table(&image, DT_STRTAB);
	versions = find_table(&image, DT_VERSYM);
	needs = find_table(&image, DT_VERNEED);
	count = table && names ? count_symbols(&image) : 0;

	for (uint32_t i = 1; i < count; i++) {
		struct symbol symbol = { .name = names + table[i].st_name,
					 .imported = table[i].st_shndx == SHN_UNDEF };

		if (strncmp(symbol.name, prefix, length) != 0)
			continue;
		if (symbol.imported && versions)
			symbol.version = needed_version(needs, names, versions[i] & VERSION_INDEX);
		visit(&symbol, data);
	}
}

const void *symbols_stand_in(const void *code)
{
	const Elf64_Phdr *segments = (const void *)getauxval(AT_PHDR);
	uintptr_t in_file;

	if (!segments || segments->p_type != PT_PHDR)
		return code;
	in_file = (uintptr_t)code - (uintptr_t)segments + segments->p_vaddr;
	for (unsigned long i = getauxval(AT_PHNUM); i--;)
		if (segments[i].p_type == PT_LOAD &&
		    in_file - segments[i].p_vaddr < segments[i].p_memsz)
			return (const void *)getauxval(AT_ENTRY);
	return code;
}
