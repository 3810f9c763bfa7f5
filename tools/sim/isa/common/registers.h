// SPDX-License-Identifier: MIT
/* The hardware registers, trap registers and descriptor fields that the generations share. */
#pragma once

#include "isa/core/wave.h"

bool read_common_register(const struct wave *wave, unsigned int id, uint32_t *value);
void write_common_register(struct wave *wave, unsigned int id, uint32_t value);

/* Tells the trap handler the wave's group, place and packet. The last two may share a register. */
void identify_wave(struct wave *wave, bool shares_register);

/*
 * On hardware the driver's own handler runs first and passes on to the process's. This leaves the
 * registers as that hand-over does, with its flags in the trap register @flags_ttmp.
 */
void save_for_trap(struct wave *wave, unsigned int cause, unsigned int flags_ttmp);

enum step send_interrupt(struct wave *wave);

/* Work-groups are dealt to the queue's compute units in turn. Returns a bit of its mask. */
unsigned int compute_unit(const struct wave *wave);

struct buffer_resource unbounded_buffer(const uint32_t words[4]);
