/* SPDX-License-Identifier: MIT */
/*
 * Kept so that sources which include it still compile. These names are internal to AMD's library,
 * and no shared libhsakmt exports them, this one included. To learn whether a model is in use, call
 * hsaKmtModelEnabled(); to write one, see hsakmtmodeliface.h.
 */
#ifndef _HSAKMTMODEL_H_
#define _HSAKMTMODEL_H_

#include <stdbool.h>

extern bool hsakmt_use_model;
extern char *hsakmt_model_topology;

void model_init_env_vars(void);
void model_init(void);
void model_set_mmio_page(void *ptr);
void model_set_event_page(void *ptr, unsigned event_limit);
int model_kfd_ioctl(unsigned long request, void *arg);

#endif
