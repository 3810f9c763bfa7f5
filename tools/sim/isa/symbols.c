// SPDX-License-Identifier: MIT
/*
 * Finds a kernel's name. A runtime loads the head of a code object along with its code, so the ELF
 * header and the dynamic symbols lie in GPU memory, somewhere before the kernel's descriptor.
 */
#include <elf.h>
#include <string.h>

#include "isa/core/memory.h"

#define LARGEST_HEAD (256U << 20)
#define MAX_ENTRIES  (1U << 20)

struct image {
	const struct isa_env *env;
	uint64_t base;
	uint64_t symbols;
	uint64_t strings;
};

static bool read_image(const struct image *image, uint64_t offset, void *data, size_t size)
{
	struct isa_report ignored;

	return memory_read(image->env, image->base + offset, data, size, &ignored);
}

/* Reads element @index of the table at @offset. */
#define read_entry(image, offset, index, entry) \
	((index) < MAX_ENTRIES &&               \
	 read_image(image, (offset) + (index) * sizeof(*(entry)), entry, sizeof(*(entry))))

static bool find_header(struct image *image, uint64_t descriptor, Elf64_Ehdr *header)
{
	for (image->base = descriptor - descriptor % ISA_PAGE_SIZE;
	     descriptor - image->base < LARGEST_HEAD &&
	     read_image(image, 0, header, sizeof(*header));
	     image->base -= ISA_PAGE_SIZE) {
		if (!memcmp(header->e_ident, ELFMAG, SELFMAG))
			return true;
	}
	return false;
}

static bool find_tables(struct image *image, const Elf64_Ehdr *header)
{
	Elf64_Phdr segment = { 0 };
	Elf64_Dyn entry;

	for (size_t i = 0; segment.p_type != PT_DYNAMIC; i++) {
		if (i == header->e_phnum || !read_entry(image, header->e_phoff, i, &segment))
			return false;
	}
	for (size_t i = 0; read_entry(image, segment.p_vaddr, i, &entry) && entry.d_tag; i++) {
		if (entry.d_tag == DT_SYMTAB)
			image->symbols = entry.d_un.d_ptr;
		else if (entry.d_tag == DT_STRTAB)
			image->strings = entry.d_un.d_ptr;
	}
	return image->symbols && image->strings;
}

static void read_name(const struct image *image, const Elf64_Sym *symbol, char *name, size_t size)
{
	size_t length = 0;

	/* The descriptor's symbol is the kernel's with ".kd" added. */
	while (read_entry(image, image->strings + symbol->st_name, length, &name[length]) &&
	       name[length] > ' ' && length < size - 1)
		length++;
	name[length >= 3 && !memcmp(&name[length - 3], ".kd", 3) ? length - 3 : length] = '\0';
}

bool isa_kernel_name(const struct isa_env *env, uint64_t descriptor, char *name, size_t size)
{
	struct image image = { .env = env };
	Elf64_Ehdr header;
	Elf64_Sym symbol;

	if (!descriptor || !find_header(&image, descriptor, &header) ||
	    !find_tables(&image, &header))
		return false;
	/* Linkers put the strings after the symbols, whose number the dynamic section leaves out.
	 */
	for (size_t i = 1; image.symbols + i * sizeof(symbol) < image.strings &&
			   read_entry(&image, image.symbols, i, &symbol);
	     i++) {
		if (symbol.st_value == descriptor - image.base) {
			read_name(&image, &symbol, name, size);
			return true;
		}
	}
	return false;
}
