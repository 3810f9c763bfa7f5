// SPDX-License-Identifier: MIT
/* What the guest's entry points share. Include it first: it is what makes them visible. */
#pragma once

#include <amdgpu.h>

#pragma GCC visibility push(default)
#include "hsakmt/hsakmt_virtio.h"
#pragma GCC visibility pop

#include "api/arguments.h"
#include "api/status.h"
#include "virtio/guest.h"
