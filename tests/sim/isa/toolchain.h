// SPDX-License-Identifier: MIT
/* LLVM's assembler and disassembler, and the ELF files that its tools write. */
#pragma once

#include <llvm-c/Disassembler.h>
#include <stddef.h>

#include "isa/isa.h"

const char *target_name(enum isa_target target);

LLVMDisasmContextRef disassembler_create(enum isa_target target);

/* Writes the machine code for @source to @code. Semicolons separate instructions. */
void assemble(enum isa_target target, unsigned int lanes, const char *source, void *code,
	      size_t capacity);

/* Copies a linked code object's segments to @image. */
void elf_load(const void *elf, uint8_t *image, size_t capacity);

/* Where a symbol lies in that image. */
uint64_t elf_symbol(const void *elf, const char *name);
