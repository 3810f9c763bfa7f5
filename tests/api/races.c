// SPDX-License-Identifier: MIT
/* One thread is parked inside a system call while others go on. */
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "support/memory.h"

#define ALLOC AMDKFD_IOC_ALLOC_MEMORY_OF_GPU
#define FREE  AMDKFD_IOC_FREE_MEMORY_OF_GPU
#define MAP   AMDKFD_IOC_MAP_MEMORY_TO_GPU

struct racer {
	HSAKMT_STATUS (*call)(void);
	pthread_t thread;
	HSAKMT_STATUS status;
	atomic_bool done;
};

static struct sim_objects at_start;
static char *memory, *bystander;

static HSAKMT_STATUS do_free(void)
{
	return hsaKmtFreeMemory(memory, PAGE);
}

static HSAKMT_STATUS do_map(void)
{
	return hsaKmtMapMemoryToGPU(memory, PAGE, NULL);
}

static HSAKMT_STATUS do_register(void)
{
	return hsaKmtRegisterMemory(memory, PAGE);
}

static HSAKMT_STATUS do_deregister(void)
{
	return hsaKmtDeregisterMemory(memory);
}

static void *run(void *data)
{
	struct racer *racer = data;

	racer->status = racer->call();
	racer->done = true;
	return NULL;
}

static void begin(struct racer *racer, HSAKMT_STATUS (*call)(void))
{
	*racer = (struct racer){ .call = call };
	ck_assert_int_eq(pthread_create(&racer->thread, NULL, run, racer), 0);
}

static HSAKMT_STATUS finish(struct racer *racer)
{
	pthread_join(racer->thread, NULL);
	return racer->status;
}

/* Nothing that concerns other memory waits for the parked thread. */
static void begin_parked(struct racer *racer, HSAKMT_STATUS (*call)(void))
{
	begin(racer, call);
	sim_wait_parked();
	ck_assert(is_known(bystander));
	assert_ok(hsaKmtMapMemoryToGPU(bystander, PAGE, NULL));
	assert_ok(hsaKmtUnmapMemoryToGPU(bystander));
}

/* Gives it time to reach the lock. The outcome must be the same if it does not. */
static void begin_blocked(struct racer *racer, HSAKMT_STATUS (*call)(void))
{
	begin(racer, call);
	usleep(20000);
	ck_assert(!racer->done);
}

static void set_up(bool reserved)
{
	setenv("HSA_USE_SVM", "0", 1);
	setenv("HSA_RESERVE_SVM", reserved ? "1" : "0", 1);
	start("gfx90a", "1.17");
	bystander = allocate(1, PAGE, VRAM);
	at_start = sim_live_objects();
}

START_TEST(late_map_sends_no_stale_handle)
{
	struct racer freeing, mapping;

	set_up(_i);
	memory = allocate(1, PAGE, VRAM);
	sim_park_after(SIM_IOCTL, FREE);
	begin_parked(&freeing, do_free);
	sim_reset_calls();
	begin_blocked(&mapping, do_map);
	ck_assert(is_known(memory));

	sim_resume();
	assert_ok(finish(&freeing));
	assert_status(finish(&mapping), INVALID_PARAMETER);
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, MAP), 0);
	assert_no_leak(at_start);
}
END_TEST

START_TEST(late_free_is_refused_and_can_be_retried)
{
	struct racer mapping, freeing;

	set_up(_i);
	memory = allocate(1, PAGE, VRAM);
	sim_park(SIM_IOCTL, MAP);
	begin_parked(&mapping, do_map);
	begin_blocked(&freeing, do_free);
	ck_assert_uint_eq(pointer_info(memory).NMappedNodes, 0);

	sim_resume();
	assert_ok(finish(&mapping));
	assert_status(finish(&freeing), ERROR);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(do_free());
	assert_no_leak(at_start);
}
END_TEST

START_TEST(released_addresses_harm_no_new_owner)
{
	bool reserved = _i & 1, after = _i & 2;
	struct racer freeing;
	char *newer;

	set_up(reserved);
	memory = allocate(0, PAGE, PAGED);
	(after ? sim_park_after : sim_park)(reserved ? SIM_MMAP : SIM_MUNMAP, SIM_ANY);
	begin_parked(&freeing, do_free);
	ck_assert(!is_known(memory));

	/* Once the kernel has them back, anyone may take the very same addresses. */
	newer = memory;
	assert_ok(hsaKmtAllocMemory(0, PAGE,
				    FLAGS(.HostAccess = 1, .FixedAddress = after && !reserved),
				    (void **)&newer));
	*newer = 8;

	sim_resume();
	assert_ok(finish(&freeing));
	ck_assert_int_eq(*newer, 8);
	assert_ok(hsaKmtFreeMemory(newer, PAGE));
	assert_no_leak(at_start);
}
END_TEST

START_TEST(racing_registrations_converge)
{
	struct racer loser;
	uint64_t alias;

	set_up(_i);
	memory = user_pages(PAGE);
	sim_park_after(SIM_IOCTL, ALLOC);
	begin_parked(&loser, do_register);
	assert_ok(do_register());
	alias = pointer_info(memory).GPUAddress;

	sim_resume();
	assert_ok(finish(&loser));
	ck_assert_uint_eq(sim_live_objects().buffers, at_start.buffers + 1);
	assert_ok(do_deregister());
	ck_assert_uint_eq(pointer_info(memory).GPUAddress, alias);
	assert_ok(do_deregister());
	assert_no_leak(at_start);
}
END_TEST

START_TEST(registration_outlives_the_last_deregistration)
{
	struct racer leaver, newcomer;

	set_up(_i);
	memory = user_pages(PAGE);
	assert_ok(do_register());
	sim_park(SIM_IOCTL, FREE);
	begin_parked(&leaver, do_deregister);
	begin_blocked(&newcomer, do_register);
	ck_assert(is_known(memory));

	sim_resume();
	assert_ok(finish(&leaver));
	assert_ok(finish(&newcomer));
	assert_ok(do_map());
	ck_assert_uint_eq(mapped_gpus(memory), 1);
	assert_ok(do_deregister());
	assert_no_leak(at_start);
}
END_TEST

/* While it is a user, its pages must stay in the GPU's reach. */
static HSAKMT_STATUS share_an_address(void)
{
	static atomic_uint turn;
	uint32_t id = gpu_id(0);

	for (int i = 0; i < 500; i++) {
		unsigned int choice = turn++;
		uint64_t size = PAGE * (1 + choice % 3), alias;
		char byte;

		if (hsaKmtRegisterMemory(memory, size) ||
		    hsaKmtMapMemoryToGPU(memory, size, &alias) ||
		    !sim_gpu_read(id, alias + size - 1, &byte, 1) ||
		    hsaKmtUnmapMemoryToGPU(choice & 4 ? (void *)alias : memory) ||
		    hsaKmtDeregisterMemory(choice & 4 ? (void *)alias : memory))
			return HSAKMT_STATUS_ERROR;
	}
	return HSAKMT_STATUS_SUCCESS;
}

START_TEST(sizes_at_one_address_keep_their_pages)
{
	struct racer racers[4];

	set_up(_i);
	memory = user_pages(3 * PAGE);
	for (size_t i = 0; i < ARRAY_SIZE(racers); i++)
		begin(&racers[i], share_an_address);
	for (size_t i = 0; i < ARRAY_SIZE(racers); i++)
		assert_ok(finish(&racers[i]));
	assert_no_leak(at_start);
}
END_TEST

static atomic_uint changes;

/* Each burst is long enough for the readers to spread out over the lock. */
static HSAKMT_STATUS query_in_bursts(void)
{
	HsaPointerInfo info;

	for (int i = 0; i < 20 * 5000; i++) {
		if (hsaKmtQueryPointerInfo(memory, &info) ||
		    info.NMappedNodes != !!info.MappedNodes)
			return HSAKMT_STATUS_ERROR;
		if (i % 5000 == 0)
			atomic_fetch_add_explicit(&changes, 1, memory_order_relaxed);
	}
	return HSAKMT_STATUS_SUCCESS;
}

/* For ThreadSanitizer, which sees any change that is made without the lock. */
START_TEST(queries_meet_every_kind_of_change)
{
	struct racer readers[2];
	unsigned int made = 0;

	set_up(false);
	memory = user_pages(64 * PAGE);
	assert_ok(do_register());
	begin(&readers[0], query_in_bursts);
	begin(&readers[1], query_in_bursts);
	while (made < 2 * 20) {
		if (made == atomic_load_explicit(&changes, memory_order_relaxed)) {
			usleep(100);
			continue;
		}
		made++;
		if (_i == 0)
			assert_ok(hsaKmtSetMemoryUserData(memory, &made));
		else if (_i == 1)
			assert_ok(made % 2 ? do_map() : hsaKmtUnmapMemoryToGPU(memory));
		else
			assert_ok(hsaKmtRegisterMemory(memory, made * PAGE));
	}
	assert_ok(finish(&readers[0]));
	assert_ok(finish(&readers[1]));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("races");
	TCase *tcase = add_case(suite, "races");

	tcase_add_loop_test(tcase, late_map_sends_no_stale_handle, 0, 2);
	tcase_add_loop_test(tcase, late_free_is_refused_and_can_be_retried, 0, 2);
	tcase_add_loop_test(tcase, released_addresses_harm_no_new_owner, 0, 4);
	tcase_add_loop_test(tcase, racing_registrations_converge, 0, 2);
	tcase_add_loop_test(tcase, registration_outlives_the_last_deregistration, 0, 2);
	tcase_add_loop_test(tcase, sizes_at_one_address_keep_their_pages, 0, 2);
	tcase_add_loop_test(tcase, queries_meet_every_kind_of_change, 0, 3);
	return suite;
}
