// SPDX-License-Identifier: MIT
#include "toolchain.h"

#include <check.h>
#include <elf.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdlib.h>
#include <string.h>

#define TRIPLE "amdgcn-amd-amdhsa"

const char *target_name(enum isa_target target)
{
	static const char *const names[ISA_TARGETS] = { "gfx900", "gfx90a", "gfx942", "gfx1100",
							"gfx1151" };

	return names[target];
}

static void start_llvm(void)
{
	LLVMInitializeAMDGPUTargetInfo();
	LLVMInitializeAMDGPUTarget();
	LLVMInitializeAMDGPUTargetMC();
	LLVMInitializeAMDGPUAsmParser();
	LLVMInitializeAMDGPUAsmPrinter();
	LLVMInitializeAMDGPUDisassembler();
}

LLVMDisasmContextRef disassembler_create(enum isa_target target)
{
	start_llvm();
	return LLVMCreateDisasmCPU(TRIPLE, target_name(target), NULL, 0, NULL, NULL);
}

static const void *at(const void *elf, uint64_t offset)
{
	return (const char *)elf + offset;
}

static const Elf64_Shdr *find_section(const Elf64_Ehdr *elf, const char *name)
{
	const Elf64_Shdr *sections = at(elf, elf->e_shoff);
	const char *names = at(elf, sections[elf->e_shstrndx].sh_offset);

	for (int i = 0; i < elf->e_shnum; i++) {
		if (!strcmp(names + sections[i].sh_name, name))
			return &sections[i];
	}
	ck_abort_msg("no section %s", name);
	return sections;
}

static void set_assembly(LLVMModuleRef module, const char *source)
{
	char *lines = strdup(source);

	for (char *end = lines; (end = strchr(end, ';'));)
		*end = '\n';
	LLVMSetTarget(module, TRIPLE);
	LLVMSetModuleInlineAsm2(module, lines, strlen(lines));
	free(lines);
}

void assemble(enum isa_target target, unsigned int lanes, const char *source, void *code,
	      size_t capacity)
{
	LLVMModuleRef module = LLVMModuleCreateWithName("test");
	LLVMTargetMachineRef machine;
	LLVMMemoryBufferRef object;
	const Elf64_Shdr *text;
	LLVMTargetRef amdgcn;
	char *error = NULL;

	start_llvm();
	ck_assert(!LLVMGetTargetFromTriple(TRIPLE, &amdgcn, &error));
	machine = LLVMCreateTargetMachine(amdgcn, TRIPLE, target_name(target),
					  lanes == 64 ? "+wavefrontsize64" : "",
					  LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelDefault);
	set_assembly(module, source);
	ck_assert(!LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &error,
						       &object));

	text = find_section((const void *)LLVMGetBufferStart(object), ".text");
	ck_assert_uint_le(text->sh_size, capacity);
	memcpy(code, LLVMGetBufferStart(object) + text->sh_offset, text->sh_size);
	LLVMDisposeMemoryBuffer(object);
	LLVMDisposeTargetMachine(machine);
	LLVMDisposeModule(module);
}

void elf_load(const void *elf, uint8_t *image, size_t capacity)
{
	const Elf64_Ehdr *header = elf;
	const Elf64_Phdr *segments = at(elf, header->e_phoff);

	for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum;
	     segment++) {
		if (segment->p_type != PT_LOAD)
			continue;
		ck_assert_uint_le(segment->p_vaddr + segment->p_memsz, capacity);
		memcpy(image + segment->p_vaddr, at(elf, segment->p_offset), segment->p_filesz);
	}
}

uint64_t elf_symbol(const void *elf, const char *name)
{
	const Elf64_Shdr *table = find_section(elf, ".dynsym");
	const Elf64_Sym *symbols = at(elf, table->sh_offset);
	const char *names = at(elf, find_section(elf, ".dynstr")->sh_offset);

	for (size_t i = 0; i < table->sh_size / sizeof(*symbols); i++) {
		if (!strcmp(names + symbols[i].st_name, name))
			return symbols[i].st_value;
	}
	ck_abort_msg("no symbol %s", name);
	return 0;
}
