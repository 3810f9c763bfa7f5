// SPDX-License-Identifier: MIT
#include "os/thread_number.h"

#include <stdatomic.h>

#include "util/util.h"

unsigned int thread_number(void)
{
	static _Thread_local unsigned int number;
	static atomic_uint numbers;

	if (unlikely(!number))
		number = ++numbers;
	return number;
}
