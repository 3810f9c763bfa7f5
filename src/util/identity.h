// SPDX-License-Identifier: MIT
#pragma once

/* Text that every build of this library holds. The tools tell our thunk from AMD's by it. */
#define IDENTITY "this is the independent libhsakmt"
