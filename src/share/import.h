// SPDX-License-Identifier: MIT
#pragma once

#include <stdbool.h>

/* In a child: drops the parent's requests, and closes their sockets if the list is @intact. */
void share_requests_forget(bool intact);
