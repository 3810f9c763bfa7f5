// SPDX-License-Identifier: MIT
/*
 * One test passes a counter round four spinning threads, four million times. On fewer than four
 * CPUs each round would wait for the end of a time slice, so a thread yields when it is not next.
 */
#include <hsa/hsa.h>
#include <sched.h>

#define GIVE_WAY(name)                                                                      \
	__typeof__(name) __real_##name, __wrap_##name;                                      \
	uint64_t __wrap_##name(const hsa_queue_t *queue, uint64_t expected, uint64_t value) \
	{                                                                                   \
		uint64_t found = __real_##name(queue, expected, value);                     \
                                                                                            \
		if (found != expected)                                                      \
			sched_yield();                                                      \
		return found;                                                               \
	}

GIVE_WAY(hsa_queue_cas_write_index_scacq_screl)
GIVE_WAY(hsa_queue_cas_write_index_scacquire)
GIVE_WAY(hsa_queue_cas_write_index_relaxed)
GIVE_WAY(hsa_queue_cas_write_index_screlease)
