// SPDX-License-Identifier: MIT
/* Like a kernel, the simulator lets a program do as it likes with its threads and signals. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support/raw_queue.h"

#define ROUNDS 100

static atomic_uint laps;
static pthread_mutex_t allocator = PTHREAD_MUTEX_INITIALIZER;

/* Without Check's assertions, which take a lock. It leaves nothing behind unless it is cut short.
 */
static bool use_driver(void)
{
	raw_buffer buffer = { .size = PAGE, .gpu_id = raw.gpu_ids[0], .flags = MEMORY(GTT) };

	if (KFD(ALLOC_MEMORY_OF_GPU, &buffer))
		return false;

	void *view =
		mmap(NULL, PAGE, PROT_READ, MAP_SHARED, raw.render_nodes[0], buffer.mmap_offset);

	return view != MAP_FAILED && !munmap(view, PAGE) && !raw_free(buffer.handle);
}

static pthread_t start_busy(void *(*run)(void *), void *argument)
{
	pthread_t thread;

	laps = 0;
	assert_done(pthread_create(&thread, NULL, run, argument));
	while (!laps)
		usleep(10);
	return thread;
}

static void stop_busy(pthread_t thread)
{
	void *result;

	assert_done(pthread_cancel(thread));
	assert_done(pthread_join(thread, &result));
	ck_assert_ptr_eq(result, PTHREAD_CANCELED);
}

/* If it is given a @mutex, it holds that meanwhile, as an allocator does around mmap. */
static void *stay_busy(void *mutex)
{
	for (bool works = true; works; laps++) {
		if (mutex)
			pthread_mutex_lock(mutex);
		works = use_driver();
		if (mutex)
			pthread_mutex_unlock(mutex);
		pthread_testcancel();
	}
	return NULL;
}

static sem_t stopped, resumed;

static void stop_here(int signal)
{
	int saved = errno;

	sem_post(&stopped);
	/* Not sem_wait(), at which a thread can be cancelled. */
	while (sem_trywait(&resumed))
		sched_yield();
	errno = saved;
}

START_TEST(a_thread_may_be_stopped_in_a_signal_handler)
{
	assert_done(sem_init(&stopped, 0, 0) || sem_init(&resumed, 0, 0));
	assert_done(sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = stop_here }, NULL));

	pthread_t thread = start_busy(stay_busy, NULL);

	for (int round = 0; round < ROUNDS; round++) {
		for (unsigned int lap = laps; laps == lap;)
			usleep(10);
		assert_done(pthread_kill(thread, SIGUSR1));
		assert_done(sem_wait(&stopped));
		ck_assert(use_driver());
		sem_post(&resumed);
	}
	stop_busy(thread);
}
END_TEST

static atomic_int handled;

static void use_driver_in_handler(int signal)
{
	handled = use_driver() ? 1 : -1;
}

START_TEST(a_signal_handler_may_use_the_driver)
{
	assert_done(sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = use_driver_in_handler },
			      NULL));

	pthread_t thread = start_busy(stay_busy, NULL);

	for (int round = 0; round < ROUNDS; round++) {
		handled = 0;
		assert_done(pthread_kill(thread, SIGUSR1));
		while (!handled)
			usleep(10);
		ck_assert_int_eq(handled, 1);
	}
	stop_busy(thread);
}
END_TEST

START_TEST(a_thread_may_be_cancelled)
{
	struct sim_objects before = sim_live_objects();

	for (int round = 0; round < ROUNDS / 10; round++)
		stop_busy(start_busy(stay_busy, NULL));
	ck_assert(use_driver());
	assert_no_leak(before);
}
END_TEST

static void take_allocator(void)
{
	pthread_mutex_lock(&allocator);
}

static void give_allocator(void)
{
	pthread_mutex_unlock(&allocator);
}

static void start_afresh(void)
{
	raw_start(NULL, NULL);
	ck_assert_uint_eq(sim_live_objects().buffers, 0);
	ck_assert(use_driver());
}

START_TEST(a_fork_may_come_at_any_moment)
{
	pthread_t thread = start_busy(stay_busy, _i ? &allocator : NULL);

	assert_done(pthread_atfork(take_allocator, give_allocator, give_allocator));
	for (int round = 0; round < ROUNDS / 5; round++)
		run_in_child(start_afresh);
	stop_busy(thread);
}
END_TEST

START_TEST(a_hook_may_map_by_number)
{
	raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT) | MEMORY(WRITABLE));
	uint32_t *view = (void *)syscall(SYS_mmap, NULL, PAGE, PROT_READ, MAP_SHARED,
					 raw.render_nodes[0], buffer.mmap_offset);

	assert_done(raw_map(buffer.handle, 0));
	ck_assert(raw_poke(0, GPU_ADDRESS, 7));
	ck_assert_uint_eq(*view, 7);
	ck_assert_uint_eq(sim_live_objects().cpu_mappings, 1);
	assert_done(syscall(SYS_munmap, view, PAGE));
	ck_assert_uint_eq(sim_live_objects().cpu_mappings, 0);
	ck_assert(!is_cpu_mapped(view));
}
END_TEST

static char *volatile guarded_page;

static void open_the_page(int signal, siginfo_t *info, void *context)
{
	if (info->si_addr == guarded_page)
		mprotect(guarded_page, PAGE, PROT_READ | PROT_WRITE);
	handled++;
}

static void let_an_engine_work(struct raw_queue *queue)
{
	raw_submit(queue, 0);
	await(raw_read_pointer(queue) == queue->written * 4);
}

START_TEST(a_program_keeps_its_own_handler_for_faults)
{
	struct sigaction own = { .sa_sigaction = open_the_page,
				 .sa_flags = SA_SIGINFO | (_i / 2 ? SA_RESETHAND : 0) },
			 seen;
	struct raw_queue queue = raw_queue_create(KFD_IOC_QUEUE_TYPE_SDMA);

	if (_i % 2)
		let_an_engine_work(&queue);
	assert_done(sigaction(SIGSEGV, &own, NULL));
	let_an_engine_work(&queue);
	assert_done(sigaction(SIGSEGV, NULL, &seen));
	ck_assert(seen.sa_sigaction == open_the_page);

	guarded_page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	*(volatile char *)guarded_page = 1;
	ck_assert_int_eq(handled, 1);
	let_an_engine_work(&queue);
	ck_assert((signal(SIGSEGV, SIG_DFL) == SIG_DFL) == _i / 2);
}
END_TEST

START_TEST(a_programs_own_fault_ends_it)
{
	struct raw_queue queue = raw_queue_create(KFD_IOC_QUEUE_TYPE_SDMA);

	signal(SIGSEGV, _i == 2 ? SIG_IGN : SIG_DFL);
	let_an_engine_work(&queue);
	assert_done(setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 }));
	if (_i == 1)
		kill(getpid(), SIGSEGV);
	else
		*(volatile char *)mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) =
			1;
	pause();
}
END_TEST

static void setup(void)
{
	raw_start("gfx90a", "1.17");
}

Suite *test_suite(void)
{
	Suite *suite = suite_create("an unobtrusive simulator");
	TCase *tcase = add_case(suite, "threads");

	tcase_add_checked_fixture(tcase, setup, NULL);
	tcase_add_test(tcase, a_thread_may_be_stopped_in_a_signal_handler);
	tcase_add_test(tcase, a_signal_handler_may_use_the_driver);
	tcase_add_test(tcase, a_thread_may_be_cancelled);
	tcase_add_loop_test(tcase, a_fork_may_come_at_any_moment, 0, 2);
	tcase_add_test(tcase, a_hook_may_map_by_number);
	tcase_add_loop_test(tcase, a_program_keeps_its_own_handler_for_faults, 0, 4);
	tcase_add_loop_test_raise_signal(tcase, a_programs_own_fault_ends_it, SIGSEGV, 0, 3);
	return suite;
}
