// SPDX-License-Identifier: MIT
#pragma once

#include "layouts/client.h"

/* Loads a module of tests/layouts, such as "rocr-5.2", and lets it open the library. */
const struct old_client *load_old_client(const char *name);
