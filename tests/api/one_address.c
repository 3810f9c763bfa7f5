// SPDX-License-Identifier: MIT
/* Registrations of several sizes at one address, where an undo cannot say which one it means. */
#include <sys/mman.h>
#include <sys/param.h>

#include "support/memory.h"
#include "support/old_client.h"
#include "support/random.h"

#define ALLOC AMDKFD_IOC_ALLOC_MEMORY_OF_GPU

#define BUFFER_SIZE (64 * MIB)

static struct sim_objects at_start;
static char *buffer;

static void set_up(bool old_client)
{
	setenv("HSA_USE_SVM", old_client ? "1" : "0", 1);
	start("gfx90a-x2", "1.17");
	if (old_client)
		load_old_client("rocr-5.2");
	at_start = sim_live_objects();
	buffer = user_pages(BUFFER_SIZE);
}

static void undo(void *address)
{
	verify(!hsaKmtUnmapMemoryToGPU(address) && !hsaKmtDeregisterMemory(address));
}

static uint64_t pinned_bytes(void)
{
	return sim_live_objects().userptr_bytes - at_start.userptr_bytes;
}

START_TEST(ambiguous_calls_wait_for_the_last)
{
	char *small, *large, *name;

	set_up(false);
	small = map_registered(buffer, PAGE);
	large = map_registered(buffer, 2 * PAGE);
	undo(_i == 1 ? large : buffer);
	ck_assert(gpu_reaches(small) && gpu_reaches(large + PAGE));

	/* Whichever user is left, and however it names its memory. */
	name = _i == 0 ? buffer : _i == 1 ? small : large;
	assert_ok(hsaKmtUnmapMemoryToGPU(name));
	ck_assert(!gpu_reaches(small) && !gpu_reaches(large));
	assert_ok(hsaKmtDeregisterMemory(name));
	ck_assert(!is_known(buffer) && !is_known(small) && !is_known(large));
	assert_no_leak(at_start);
}
END_TEST

START_TEST(shorter_sizes_pin_nothing_more)
{
	char *alias;

	set_up(_i);
	alias = map_registered(buffer, BUFFER_SIZE);
	sim_reset_calls();
	for (int i = 0; i < 2000; i++) {
		verify(map_registered(buffer, 8 * MIB + i * PAGE) == alias);
		undo(buffer);
	}
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
	ck_assert_uint_eq(pointer_info(buffer).SizeInBytes, BUFFER_SIZE);
	ck_assert_ptr_eq((void *)pointer_info(buffer).GPUAddress, alias);
	undo(buffer);
	assert_no_leak(at_start);
}
END_TEST

START_TEST(longer_sizes_pin_a_small_multiple)
{
	char *first;

	set_up(_i);
	first = map_registered(buffer, PAGE);
	for (uint64_t size = 2 * PAGE; size <= BUFFER_SIZE; size += 41 * PAGE) {
		verify(gpu_reaches(map_registered(buffer, size) + size - 1));
		undo(buffer);
		verify(gpu_reaches(first) && pinned_bytes() <= 3 * size);
	}
	undo(buffer);
	assert_no_leak(at_start);
}
END_TEST

START_TEST(cost_does_not_grow_with_the_number_of_sizes)
{
	const unsigned int sizes = 5000;

	set_up(false);
	for (unsigned int i = 1; i <= sizes; i++)
		verify(!hsaKmtRegisterMemory(buffer, i * PAGE));
	assert_ok(hsaKmtMapMemoryToGPU(buffer, PAGE, NULL));
	undo(buffer);

	for (unsigned int i = 2; i <= sizes; i++) {
		sim_reset_calls();
		if (i % 100 == 0) {
			verify(!hsaKmtMapMemoryToGPU(buffer, i * PAGE, NULL));
			verify(gpu_reaches((char *)pointer_info(buffer).GPUAddress + i * PAGE - 1));
		}
		undo(buffer);
		verify(sim_calls(SIM_IOCTL, SIM_ANY) < 200);
	}
	assert_no_leak(at_start);
}
END_TEST

START_TEST(size_that_falls_back_to_svm_is_counted_too)
{
	char *alias;

	set_up(true);
	ck_assert_int_eq(mprotect(buffer + MIB, MIB, PROT_READ), 0);
	alias = map_registered(buffer, MIB);
	ck_assert_ptr_eq(map_registered(buffer, 2 * MIB), buffer);
	undo(buffer);
	ck_assert(gpu_reaches(alias) && gpu_reaches(buffer + MIB));
	undo(buffer);
	ck_assert_uint_eq(pinned_bytes(), 0);
}
END_TEST

START_TEST(userptr_may_follow_a_size_that_fell_back)
{
	char *alias;

	set_up(true);
	sim_fail(SIM_IOCTL, ALLOC, 1, ENOMEM);
	assert_ok(hsaKmtRegisterMemoryWithFlags(buffer, MIB, PAGED));
	ck_assert(!is_known(buffer));

	/* New pages there end the SVM range. */
	ck_assert_ptr_eq(mmap(buffer, MIB, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
			 buffer);
	alias = map_registered(buffer, PAGE);
	ck_assert_ptr_ne(alias, buffer);
	assert_ok(hsaKmtDeregisterMemory(buffer));
	ck_assert(gpu_reaches(alias));
	undo(buffer);
	assert_no_leak(at_start);
}
END_TEST

START_TEST(node_lists_of_other_sizes_add_up)
{
	uint32_t nodes[] = { 1, 2 };

	set_up(false);
	for (int i = 0; i < 4; i++)
		assert_ok(hsaKmtRegisterMemoryToNodes(buffer, PAGE << i % 2, 1, &nodes[i % 2]));
	ck_assert_uint_eq(pointer_info(buffer).NRegisteredNodes, 2);
	assert_ok(map_to_gpus(buffer, PAGE, 1));

	assert_ok(hsaKmtRegisterMemory(buffer, 8 * PAGE));
	ck_assert_uint_eq(pointer_info(buffer).NRegisteredNodes, 0);
	ck_assert_uint_eq(mapped_gpus(buffer), 1);
}
END_TEST

START_TEST(shorter_size_gets_the_coherence_that_it_asks_for)
{
	set_up(false);
	assert_ok(hsaKmtRegisterMemory(buffer, MIB));
	for (int extended = 0; extended < 2; extended++) {
		HsaMemFlags flags = FLAGS(.HostAccess = 1, .ExtendedCoherent = extended);
		uint32_t wanted = extended ? DRIVER_FLAG(EXT_COHERENT) : DRIVER_FLAG(COHERENT);
		uint64_t alias;

		assert_ok(hsaKmtRegisterMemoryWithFlags(buffer, PAGE, flags));
		assert_ok(hsaKmtMapMemoryToGPU(buffer, PAGE, &alias));
		ck_assert(driver_buffer((void *)alias).flags & wanted);
		ck_assert_uint_eq(pointer_info(buffer).SizeInBytes, MIB);
	}
}
END_TEST

START_TEST(failed_first_map_leaves_no_alias_mapped)
{
	set_up(false);
	assert_ok(hsaKmtRegisterMemory(buffer, PAGE));
	assert_ok(hsaKmtRegisterMemory(buffer, MIB));
	sim_fail(SIM_IOCTL, AMDKFD_IOC_MAP_MEMORY_TO_GPU, 2, ENOMEM);
	assert_status(hsaKmtMapMemoryToGPU(buffer, MIB, NULL), ERROR);
	ck_assert_uint_eq(sim_live_objects().gpu_mappings, at_start.gpu_mappings);
}
END_TEST

START_TEST(user_data_stays_as_it_grows)
{
	char *first;

	set_up(false);
	first = map_registered(buffer, PAGE);
	assert_ok(hsaKmtSetMemoryUserData(buffer, &first));
	assert_ok(hsaKmtRegisterMemory(buffer, MIB));
	ck_assert_ptr_eq(pointer_info(buffer + PAGE).UserData, &first);

	assert_ok(hsaKmtRegisterMemory(first, PAGE));
	assert_status(hsaKmtRegisterMemory(first, 2 * MIB), ERROR);
}
END_TEST

START_TEST(failed_deregistration_can_be_retried)
{
	set_up(false);
	for (int pages = 1; pages <= 3; pages++)
		map_registered(buffer, pages * PAGE);
	assert_ok(hsaKmtDeregisterMemory(buffer));
	assert_ok(hsaKmtDeregisterMemory(buffer));

	sim_fail(SIM_IOCTL, SIM_ANY, _i, ENOMEM);
	assert_status(hsaKmtDeregisterMemory(buffer), ERROR);
	ck_assert(gpu_reaches(map_registered(buffer, 3 * PAGE) + 2 * PAGE));
	undo(buffer);
	assert_ok(hsaKmtDeregisterMemory(buffer));
	assert_no_leak(at_start);
}
END_TEST

/* The model: users who each register, map, unmap and deregister, and know nothing of the others. */

#define SEEDS	    12
#define ADDRESSES   2
#define USERS	    5 /* of each address */
#define MODEL_PAGES 200

static struct user {
	uint64_t size; /* 0 unless it has registered */
	char *alias;   /* while it has mapped */
	char *name;    /* that it gives for undoing */
	unsigned int gpus;
	bool fine_grained;
} users[ADDRESSES][USERS];

static uint64_t greatest_sizes[ADDRESSES]; /* since nothing was registered there */
static uint64_t seed;
static bool mixes_flags;

static uint32_t pick(uint32_t limit)
{
	return random_below(&seed, limit);
}

static char *address_of(unsigned int at)
{
	return buffer + at * (PAGE + 100);
}

static uint64_t pick_size(uint64_t greatest)
{
	uint64_t size = pick(3) ? greatest + pick(2 * PAGE) : pick(greatest + 1);

	if (!pick(30))
		size = 2 * greatest;
	return 1 + size % (MODEL_PAGES * PAGE);
}

static HSAKMT_STATUS register_user(struct user *user, unsigned int at)
{
	uint64_t size = pick_size(greatest_sizes[at]);
	bool fine_grained = mixes_flags && size > greatest_sizes[at] && !pick(8);
	HSAKMT_STATUS status = hsaKmtRegisterMemoryWithFlags(
		address_of(at), size, FLAGS(.HostAccess = 1, .CoarseGrain = !fine_grained));

	if (!status) {
		*user = (struct user){ size, NULL, address_of(at), 0, fine_grained };
		greatest_sizes[at] = MAX(greatest_sizes[at], size);
	}
	return status;
}

static HSAKMT_STATUS map_user(struct user *user, unsigned int at)
{
	uint32_t nodes[] = { 1, 2 }, gpus = 1 + pick(3);
	uint64_t alias;
	HSAKMT_STATUS status =
		hsaKmtMapMemoryToGPUNodes(address_of(at), user->size, &alias, (HsaMemMapFlags){ 0 },
					  gpus == 3 ? 2 : 1, nodes + (gpus == 2));

	if (!status) {
		user->alias = (char *)alias;
		user->name = pick(2) ? user->alias : address_of(at);
		user->gpus = gpus;
	}
	return status;
}

/* A failed call changes nothing for its user, who tries again later. */
static HSAKMT_STATUS advance(struct user *user, unsigned int at, bool winding_down)
{
	HSAKMT_STATUS status;

	if (!user->size)
		return winding_down ? HSAKMT_STATUS_SUCCESS : register_user(user, at);
	if (!user->alias && !winding_down && pick(2))
		return map_user(user, at);

	/* After its undo, even one that fails, it has no claim to its pages. */
	user->gpus = 0;
	if (user->alias) {
		status = hsaKmtUnmapMemoryToGPU(user->name);
		user->alias = status ? user->alias : NULL;
		return status;
	}
	status = hsaKmtDeregisterMemory(user->name);
	if (!status)
		user->size = 0;
	return status;
}

static void verify_user(const struct user *user, unsigned int at)
{
	uint64_t offset = pick(2) ? user->size - 1 : pick(user->size);
	char seen;

	if (!user->gpus)
		return;
	for (unsigned int gpu = 0; gpu < 2; gpu++)
		if (user->gpus >> gpu & 1)
			verify(sim_gpu_read(gpu_id(gpu), (uintptr_t)user->alias + offset, &seen,
					    1) &&
			       seen == address_of(at)[offset]);
	if (user->alias == address_of(at))
		return;

	verify(!user->fine_grained || driver_buffer(user->alias).flags & DRIVER_FLAG(COHERENT));
	if (offset < PAGE || at == ADDRESSES - 1) {
		HsaPointerInfo info;

		verify(!hsaKmtQueryPointerInfo(address_of(at) + offset, &info));
		verify(info.CPUAddress == address_of(at) && info.SizeInBytes >= user->size);
		verify(sim_gpu_read(gpu_id(user->gpus == 2), info.GPUAddress + offset, &seen, 1));
	}
}

static void verify_model(bool undisturbed)
{
	uint64_t bound = 0;
	bool any_mapped = false;

	for (unsigned int at = 0; at < ADDRESSES; at++) {
		bool in_use = false;

		for (const struct user *user = users[at]; user < users[at] + USERS; user++) {
			if (user->size)
				verify_user(user, at);
			in_use |= user->size > 0;
			any_mapped |= user->alias != NULL;
		}
		if (!in_use)
			greatest_sizes[at] = 0;
		else
			bound += (mixes_flags ? 4 : 3) * (greatest_sizes[at] + 2 * PAGE);
	}
	verify(pinned_bytes() <= bound || (bound && !undisturbed));
	verify(any_mapped || !undisturbed ||
	       sim_live_objects().gpu_mappings == at_start.gpu_mappings);
}

START_TEST(users_match_the_model)
{
	bool with_failures = _i % 3 == 2, has_svm = _i % 4 == 3;
	unsigned int failures = 0;

	seed = _i;
	mixes_flags = _i % 4 == 1;
	set_up(has_svm);
	for (uint64_t i = 0; i < (MODEL_PAGES + ADDRESSES) * PAGE; i++)
		buffer[i] = (char)(i + i / PAGE);
	if (has_svm)
		ck_assert_int_eq(mprotect(buffer + 100 * PAGE, PAGE, PROT_READ), 0);

	for (int step = 0; step < 3000; step++) {
		unsigned int at = pick(ADDRESSES);
		HSAKMT_STATUS status;

		if (with_failures && !pick(4))
			sim_fail(SIM_IOCTL, SIM_ANY, 1 + pick(4), ENOMEM);
		status = advance(&users[at][pick(USERS)], at, step % 1000 > 850);
		verify(!status || sim_failures_fired());
		failures += status != HSAKMT_STATUS_SUCCESS;
		sim_clear_failures();
		verify_model(!with_failures);
	}

	for (unsigned int i = 0; i < 2 * ADDRESSES * USERS; i++)
		assert_ok(
			advance(&users[i % ADDRESSES][i / ADDRESSES % USERS], i % ADDRESSES, true));
	ck_assert_uint_eq(sim_live_objects().buffers, at_start.buffers);
	ck_assert_int_eq(failures > 0, with_failures);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("one address");
	TCase *tcase = add_case(suite, "examples");

	tcase_add_loop_test(tcase, ambiguous_calls_wait_for_the_last, 0, 3);
	tcase_add_loop_test(tcase, shorter_sizes_pin_nothing_more, 0, 2);
	tcase_add_loop_test(tcase, longer_sizes_pin_a_small_multiple, 0, 2);
	tcase_add_test(tcase, cost_does_not_grow_with_the_number_of_sizes);
	tcase_add_test(tcase, size_that_falls_back_to_svm_is_counted_too);
	tcase_add_test(tcase, userptr_may_follow_a_size_that_fell_back);
	tcase_add_test(tcase, node_lists_of_other_sizes_add_up);
	tcase_add_test(tcase, shorter_size_gets_the_coherence_that_it_asks_for);
	tcase_add_test(tcase, failed_first_map_leaves_no_alias_mapped);
	tcase_add_test(tcase, user_data_stays_as_it_grows);
	tcase_add_loop_test(tcase, failed_deregistration_can_be_retried, 1, 7);
	tcase_add_loop_test(add_case(suite, "model"), users_match_the_model, 0, SEEDS);
	return suite;
}
