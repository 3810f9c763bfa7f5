// SPDX-License-Identifier: MIT
/* Calculations on the links of a snapshot whose nodes are all known. */
#pragma once

#include "topology/topology.h"

/* Turns the driver's node numbers into ours, and drops links to nodes that were left out. */
void links_renumber(struct snapshot *snapshot);

/* Adds the paths through CPUs, for a driver that lists only direct links. 0 or -ENOMEM. */
int links_add_indirect(struct snapshot *snapshot);

/* Fills each GPU's near_cpu and peers. */
void links_find_neighbours(struct snapshot *snapshot);
