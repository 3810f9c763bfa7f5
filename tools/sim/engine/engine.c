// SPDX-License-Identifier: MIT
#include "engine/engine.h"

void engine_attach(struct queue *queue)
{
}

void engine_detach(struct queue *queue)
{
}

void engine_wave_state(const struct queue *queue, uint32_t *control_stack, uint32_t *save_area)
{
}
