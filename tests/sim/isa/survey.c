// SPDX-License-Identifier: MIT
/*
 * Lists the instructions that the interpreter would refuse, in all the GPU code that some files
 * hold. They may be code objects, programs or libraries, with compressed bundles or plain ones.
 *
 *   isa-survey FILE...
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "isa/targets.h"
#include "toolchain.h"

#define MAX_REFUSALS	      1000
#define LONGEST_BUNDLE_HEADER 32

struct bytes {
	const uint8_t *start;
	size_t size;
};

static struct tally {
	uint64_t instructions;
	size_t refusal_count;
	struct refusal {
		char name[64];
		uint32_t example[INSTRUCTION_MAX_WORDS];
		uint64_t count;
	} refusals[MAX_REFUSALS];
} tallies[ISA_TARGETS];

static void note_refusal(const struct target *target, const struct instruction *inst,
			 const uint32_t *words)
{
	struct tally *tally = &tallies[target->id];
	struct refusal new = { 0 }, *known = tally->refusals;

	target->generation->name(target->id, inst, new.name, sizeof(new.name));
	memcpy(new.example, words, sizeof(new.example));
	while (known->count && strcmp(known->name, new.name) != 0)
		known++;
	if (!known->count) {
		if (++tally->refusal_count == MAX_REFUSALS)
			errx(2, "too much of this is not code");
		*known = new;
	}
	known->count++;
}

/* gfx11's functions lie between zeros and s_code_end, neither of which can run. */
static bool is_padding(uint32_t word)
{
	return !word || word == 0xbf9f0000;
}

static void survey_text(const struct target *target, struct bytes text)
{
	struct instruction inst;

	for (size_t at = 0; at + 4 <= text.size; at += inst.size) {
		uint32_t words[INSTRUCTION_MAX_WORDS] = { 0 };

		if (text.size - at >= sizeof(words))
			memcpy(words, text.start + at, sizeof(words));
		else
			memcpy(words, text.start + at, text.size - at);
		if (!target->generation->decode(target->id, words, &inst) && !is_padding(words[0]))
			note_refusal(target, &inst, words);
		tallies[target->id].instructions++;
	}
}

static const struct target *target_of(const Elf64_Ehdr *header)
{
	/* By the low byte of the flags, as in LLVM's guide to its AMDGPU back end. */
	static const uint32_t gfx_versions[256] = {
		[0x2c] = 90000, [0x3f] = 90010, [0x41] = 110000, [0x4a] = 110501, [0x4c] = 90402,
	};
	enum isa_target id;

	if (header->e_machine != EM_AMDGPU ||
	    !isa_target_find(gfx_versions[header->e_flags & 0xff], &id))
		return NULL;
	return &isa_targets[id];
}

static bool holds(struct bytes bytes, uint64_t offset, uint64_t size)
{
	return offset <= bytes.size && size <= bytes.size - offset;
}

static void survey_elf(struct bytes elf)
{
	const struct target *target;
	Elf64_Ehdr header;
	Elf64_Shdr section;

	if (!holds(elf, 0, sizeof(header)))
		return;
	memcpy(&header, elf.start, sizeof(header));
	target = target_of(&header);
	if (!target || !holds(elf, header.e_shoff, header.e_shnum * sizeof(section)))
		return;
	for (size_t i = 0; i < header.e_shnum; i++) {
		memcpy(&section, elf.start + header.e_shoff + i * sizeof(section), sizeof(section));
		if ((section.sh_flags & SHF_EXECINSTR) &&
		    holds(elf, section.sh_offset, section.sh_size))
			survey_text(target, (struct bytes){ elf.start + section.sh_offset,
							    section.sh_size });
	}
}

/* Calls @visit with the rest of @bytes, wherever the four bytes of @magic stand. */
static void for_each_magic(struct bytes bytes, const char *magic, void (*visit)(struct bytes))
{
	const uint8_t *end = bytes.start + bytes.size;

	for (const uint8_t *at = bytes.start; (at = memmem(at, end - at, magic, 4)); at++)
		visit((struct bytes){ at, end - at });
}

/* The header's length depends on its version, so this looks for the frame that follows it. */
static void survey_compressed_bundle(struct bytes bundle)
{
	const uint8_t *frame;
	size_t packed, size;
	uint8_t *plain;

	if (!holds(bundle, LONGEST_BUNDLE_HEADER, 4))
		return;
	frame = memmem(bundle.start, LONGEST_BUNDLE_HEADER + 4, "\x28\xb5\x2f\xfd", 4);
	if (!frame)
		return;
	packed = ZSTD_findFrameCompressedSize(frame, bundle.start + bundle.size - frame);
	if (ZSTD_isError(packed))
		errx(2, "a compressed bundle is damaged");
	size = ZSTD_getFrameContentSize(frame, packed);
	plain = malloc(size);
	if (!plain || ZSTD_decompress(plain, size, frame, packed) != size)
		errx(2, "cannot unpack a compressed bundle");
	for_each_magic((struct bytes){ plain, size }, ELFMAG, survey_elf);
	free(plain);
}

static void survey_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	void *start;

	if (fd < 0 || fstat(fd, &status) < 0)
		err(2, "%s", path);
	start = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (start == MAP_FAILED)
		err(2, "%s", path);
	for_each_magic((struct bytes){ start, status.st_size }, ELFMAG, survey_elf);
	for_each_magic((struct bytes){ start, status.st_size }, "CCOB", survey_compressed_bundle);
	munmap(start, status.st_size);
	close(fd);
}

static void print_tally(enum isa_target target)
{
	const struct tally *tally = &tallies[target];

	printf("%s: %" PRIu64 " instructions, %zu kinds refused\n", target_name(target),
	       tally->instructions, tally->refusal_count);
	for (const struct refusal *refusal = tally->refusals; refusal->count; refusal++)
		printf("%12" PRIu64 " %s, as in %08x %08x\n", refusal->count, refusal->name,
		       refusal->example[0], refusal->example[1]);
}

int main(int argc, char **argv)
{
	bool found = false, refused = false;

	for (int i = 1; i < argc; i++)
		survey_file(argv[i]);
	for (enum isa_target target = 0; target < ISA_TARGETS; target++) {
		if (!tallies[target].instructions)
			continue;
		print_tally(target);
		found = true;
		refused |= tallies[target].refusal_count != 0;
	}
	if (!found)
		errx(2, "found no code for a GPU whose shaders run; usage: isa-survey FILE...");
	return refused;
}
