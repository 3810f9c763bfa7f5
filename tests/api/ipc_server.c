// SPDX-License-Identifier: MIT
/* The thread and the socket that serve handles on a mainline driver, as their host meets them. */
#include <dirent.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/peer.h"

#define NOBODY 65534

/* Whether the library's thread exists. If so, gives the signals that it blocks. */
static bool find_server(uint64_t *blocked)
{
	DIR *tasks = opendir("/proc/self/task");
	const struct dirent *task;
	bool found = false;

	ck_assert_ptr_nonnull(tasks);
	while (!found && (task = readdir(tasks))) {
		char path[300], status[4096] = "";
		FILE *file;

		snprintf(path, sizeof(path), "/proc/self/task/%s/status", task->d_name);
		file = fopen(path, "re");
		if (!file)
			continue;
		found = fread(status, 1, sizeof(status) - 1, file) &&
			strstr(status, "hsakmt-share");
		if (found)
			*blocked =
				strtoull(strstr(status, "SigBlk:") + strlen("SigBlk:"), NULL, 16);
		fclose(file);
	}
	closedir(tasks);
	return found;
}

static void assert_no_server(unsigned int sockets)
{
	uint64_t blocked;

	ck_assert_uint_eq(count_descriptors("socket:"), sockets);
	/* A thread that has been joined stays in /proc for a moment. */
	for (int tries = 0; tries < 500 && find_server(&blocked); tries++)
		usleep(10000);
	ck_assert(!find_server(&blocked));
}

START_TEST(the_server_lasts_from_the_first_share_to_the_last_free)
{
	unsigned int sockets = count_descriptors("socket:");
	uint32_t *first, *second;
	struct handle handle;
	uint64_t blocked;

	start("gfx90a", "1.17");
	for (int round = 0; round < 2; round++) {
		first = page_with(1);
		second = page_with(2);
		assert_no_server(sockets);

		share(first);
		handle = share(second);
		ck_assert_uint_eq(count_descriptors("socket:"), sockets + 1);
		assert_ok(hsaKmtFreeMemory(first, PAGE));
		assert_ok(try_import(handle));
		ck_assert(find_server(&blocked));

		assert_ok(hsaKmtFreeMemory(second, PAGE));
		assert_no_server(sockets);
	}
}
END_TEST

START_TEST(an_importer_keeps_no_thread_or_socket)
{
	struct peer exporter;
	unsigned int sockets;

	use_machine("gfx90a", "1.17");
	exporter = peer_start(export_a_page);
	sockets = count_descriptors("socket:");
	open_and_acquire();
	import(receive_handle(exporter));
	assert_no_server(sockets);
	peer_kill(exporter);
}
END_TEST

START_TEST(the_server_blocks_every_signal)
{
	sigset_t own;
	uint64_t blocked;

	start("gfx90a", "1.17");
	assert_ok(try_import(share(page_with(0))));
	ck_assert(find_server(&blocked));
	for (int number = 1; number <= SIGRTMAX; number++)
		if (number != SIGKILL && number != SIGSTOP &&
		    (number <= SIGSYS || number >= SIGRTMIN))
			ck_assert_msg(blocked >> (number - 1) & 1, "signal %d gets in", number);

	pthread_sigmask(SIG_BLOCK, NULL, &own);
	ck_assert(!sigismember(&own, SIGUSR1));
}
END_TEST

static void export_and_wait_for_the_gpu(struct peer parent)
{
	HsaEventDescriptor signal = { .EventType = HSA_EVENTTYPE_SIGNAL, .NodeId = 1 };
	HsaEvent *event;

	open_and_acquire();
	assert_ok(hsaKmtCreateEvent(&signal, false, false, &event));
	send_handle(parent, share(page_with(EXPORTED)));
	hsaKmtWaitOnEvent(event, HSA_EVENTTIMEOUT_INFINITE);
}

static void *free_page(void *page)
{
	assert_ok(hsaKmtFreeMemory(page, PAGE));
	return NULL;
}

static void export_and_hang_in_a_free(struct peer parent)
{
	struct handle handle;
	pthread_t freer;
	uint32_t *other;

	open_and_acquire();
	handle = share(page_with(EXPORTED));
	share(other = page_with(0));
	sim_park(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU);
	pthread_create(&freer, NULL, free_page, other);
	sim_wait_parked();
	send_handle(parent, handle);
	peer_meet(parent);
}

/* Containers and Yama forbid these, and so does a process that cannot be dumped. */
static void forbid_reaching_into_processes(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 5, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_pidfd_getfd, 4, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_kcmp, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_unshare, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_setns, 1, 0),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
	};
	struct sock_fprog filter = { ARRAY_SIZE(rules), rules };

	/* Root may look into any process. */
	if (!geteuid())
		ck_assert_int_eq(setresuid(NOBODY, NOBODY, NOBODY), 0);
	ck_assert_int_eq(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), 0);
	ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
	ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter, 0, 0), 0);
}

static void (*const busy_exporters[])(struct peer) = {
	export_and_wait_for_the_gpu,
	export_and_hang_in_a_free,
};

START_TEST(a_busy_exporter_serves)
{
	struct peer exporter;
	struct handle handle;

	use_machine("gfx90a", "1.17");
	exporter = peer_start(busy_exporters[_i]);
	handle = receive_handle(exporter);
	open_and_acquire();
	ck_assert_uint_eq(*(uint32_t *)import(handle), EXPORTED);
	peer_kill(exporter);
}
END_TEST

static void export_in_a_sandbox(struct peer parent)
{
	open_and_acquire();
	forbid_reaching_into_processes();
	send_handle(parent, share(page_with(EXPORTED)));
	peer_meet(parent);
}

static void import_in_a_sandbox(struct peer parent)
{
	open_and_acquire();
	forbid_reaching_into_processes();
	ck_assert_uint_eq(*(uint32_t *)import(receive_handle(parent)), EXPORTED);
}

START_TEST(siblings_in_sandboxes_share)
{
	struct peer exporter, importer;

	use_machine("gfx90a", "1.17");
	exporter = peer_start(export_in_a_sandbox);
	importer = peer_start(import_in_a_sandbox);
	send_handle(importer, receive_handle(exporter));
	peer_finish(importer);
	peer_kill(exporter);
}
END_TEST

static struct handle wanted;
static HSAKMT_STATUS outcome = HSAKMT_STATUS_NOT_IMPLEMENTED;
static uint32_t *arrived;

static void *import_wanted(void *unused)
{
	uint64_t size;

	outcome = hsaKmtRegisterSharedHandle(&wanted.words, (void **)&arrived, &size);
	return NULL;
}

START_TEST(a_free_waits_for_a_request_that_came_first)
{
	pthread_t importer, freer;
	uint32_t *memory;

	start("gfx90a", "1.17");
	wanted = share(memory = page_with(1));
	sim_park(SIM_IOCTL, AMDKFD_IOC_EXPORT_DMABUF);
	pthread_create(&importer, NULL, import_wanted, NULL);
	sim_wait_parked();
	pthread_create(&freer, NULL, free_page, memory);
	usleep(50000);
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU), 0);

	sim_resume();
	pthread_join(freer, NULL);
	pthread_join(importer, NULL);
	assert_ok(outcome);
	ck_assert_uint_eq(*arrived, 1);
}
END_TEST

START_TEST(a_request_during_a_free_never_gets_the_next_buffer)
{
	pthread_t importer, freer;
	uint64_t driver_handle;
	uint32_t *memory;

	start("gfx90a", "1.17");
	wanted = share(memory = page_with(1));
	driver_handle = driver_buffer(memory).handle;
	sim_park_after(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU);
	pthread_create(&freer, NULL, free_page, memory);
	sim_wait_parked();
	ck_assert_uint_eq(driver_buffer(page_with(2)).handle, driver_handle);
	pthread_create(&importer, NULL, import_wanted, NULL);
	usleep(50000);

	sim_resume();
	pthread_join(freer, NULL);
	pthread_join(importer, NULL);
	assert_status(outcome, INVALID_HANDLE);
}
END_TEST

static void *share_import_and_free_while_cancelled(void *page)
{
	uint64_t size;
	int state;

	pthread_cancel(pthread_self());
	if (!hsaKmtShareMemory(page, PAGE, &wanted.words) &&
	    !hsaKmtRegisterSharedHandle(&wanted.words, (void **)&arrived, &size))
		outcome = hsaKmtFreeMemory(page, PAGE);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state == PTHREAD_CANCEL_ENABLE ? page : NULL;
}

START_TEST(a_cancelled_thread_finishes_its_calls)
{
	unsigned int sockets = count_descriptors("socket:");
	void *page, *result;
	pthread_t thread;

	start("gfx90a", "1.17");
	page = page_with(4);
	pthread_create(&thread, NULL, share_import_and_free_while_cancelled, page);
	pthread_join(thread, &result);
	ck_assert_ptr_eq(result, page);
	assert_ok(outcome);
	ck_assert_uint_eq(*arrived, 4);
	assert_no_server(sockets);
}
END_TEST

START_TEST(a_shortage_of_descriptors_passes)
{
	unsigned int sockets = count_descriptors("socket:");
	struct rlimit usual;
	struct handle handle;
	uint32_t *memory;
	int lowest_free;

	start("gfx90a", "1.17");
	memory = page_with(0);
	getrlimit(RLIMIT_NOFILE, &usual);
	lowest_free = dup(STDERR_FILENO);
	close(lowest_free);

	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ lowest_free, usual.rlim_max });
	assert_status(hsaKmtShareMemory(memory, PAGE, &handle.words), OUT_OF_RESOURCES);
	setrlimit(RLIMIT_NOFILE, &usual);
	assert_no_server(sockets);

	handle = share(memory);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_EXPORT_DMABUF, 1, EMFILE);
	assert_status(try_import(handle), OUT_OF_RESOURCES);
	assert_ok(try_import(handle));
}
END_TEST

static void export_without_a_spare_descriptor(struct peer parent)
{
	struct handle handle;
	struct rlimit usual;
	clock_t used;

	open_and_acquire();
	handle = share(page_with(EXPORTED));
	getrlimit(RLIMIT_NOFILE, &usual);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 1, usual.rlim_max });
	send_handle(parent, handle);

	used = clock();
	usleep(300000);
	used = clock() - used;
	setrlimit(RLIMIT_NOFILE, &usual);
	ck_assert_msg(used < CLOCKS_PER_SEC / 10, "the server spins");
	peer_meet(parent);
}

START_TEST(an_exporter_that_cannot_accept_waits_without_spinning)
{
	struct peer exporter;

	use_machine("gfx90a", "1.17");
	exporter = peer_start(export_without_a_spare_descriptor);
	open_and_acquire();
	ck_assert_uint_eq(*(uint32_t *)import(receive_handle(exporter)), EXPORTED);
	peer_meet(exporter);
	peer_finish(exporter);
}
END_TEST

/* After _Fork(), ThreadSanitizer takes the parent's threads for the child's. */
static pid_t (*const spawns[])(void) = {
	fork,
#ifndef __SANITIZE_THREAD__
	_Fork,
#endif
};

static pid_t (*spawn)(void);

/* The child outlives this exporter. */
static void export_and_fork(struct peer parent)
{
	unsigned int sockets = count_descriptors("socket:");
	uint32_t *memory;

	open_and_acquire();
	wanted = share(memory = page_with(EXPORTED));
	if (spawn()) {
		send_handle(parent, wanted);
		pause();
	}

	ck_assert_int_ne(hsaKmtFreeMemory(memory, PAGE), HSAKMT_STATUS_SUCCESS);
	ck_assert_int_ne(try_import(wanted), HSAKMT_STATUS_SUCCESS);
	if (spawn == fork)
		assert_no_server(sockets);
	open_and_acquire();
	assert_no_server(sockets);
	ck_assert_uint_eq(*(uint32_t *)import(wanted), EXPORTED);
	send_handle(parent, wanted);
	peer_meet(parent);
}

START_TEST(a_forked_child_neither_serves_nor_holds_its_parents_shares)
{
	struct peer exporter;
	struct handle handle;

	spawn = spawns[_i];
	use_machine("gfx90a", "1.17");
	exporter = peer_start(export_and_fork);
	open_and_acquire();
	receive_handle(exporter);
	handle = receive_handle(exporter);
	assert_ok(try_import(handle));

	kill(exporter.pid, SIGKILL);
	waitpid(exporter.pid, NULL, 0);
	assert_status(try_import(handle), INVALID_HANDLE);
	peer_meet(exporter);
}
END_TEST

static void *resume_soon(void *unused)
{
	usleep(50000);
	sim_resume();
	return NULL;
}

static unsigned int sockets_before;

static void hold_nothing(void)
{
	ck_assert_uint_eq(count_descriptors("socket:"), sockets_before);
	ck_assert_uint_eq(count_descriptors("/memfd:"), 0);
}

static const unsigned long steps[] = { AMDKFD_IOC_EXPORT_DMABUF, AMDKFD_IOC_IMPORT_DMABUF };

START_TEST(a_fork_in_the_middle_of_an_import_inherits_nothing_of_it)
{
	pthread_t importer, resumer;

	sockets_before = count_descriptors("socket:");
	start("gfx90a", "1.17");
	wanted = share(page_with(0));
	sim_park_after(SIM_IOCTL, steps[_i]);
	pthread_create(&importer, NULL, import_wanted, NULL);
	sim_wait_parked();
	pthread_create(&resumer, NULL, resume_soon, NULL);
	run_in_child(hold_nothing);

	pthread_join(resumer, NULL);
	pthread_join(importer, NULL);
	assert_ok(outcome);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("ipc server");
	TCase *tcase = add_case(suite, "server");

	tcase_add_test(tcase, the_server_lasts_from_the_first_share_to_the_last_free);
	tcase_add_test(tcase, an_importer_keeps_no_thread_or_socket);
	tcase_add_test(tcase, the_server_blocks_every_signal);
	add_table_test(tcase, a_busy_exporter_serves, busy_exporters);
	tcase_add_test(tcase, siblings_in_sandboxes_share);
	tcase_add_test(tcase, a_free_waits_for_a_request_that_came_first);
	tcase_add_test(tcase, a_request_during_a_free_never_gets_the_next_buffer);
	tcase_add_test(tcase, a_cancelled_thread_finishes_its_calls);
	tcase_add_test(tcase, a_shortage_of_descriptors_passes);
	tcase_add_test(tcase, an_exporter_that_cannot_accept_waits_without_spinning);
	add_table_test(tcase, a_forked_child_neither_serves_nor_holds_its_parents_shares, spawns);
	add_table_test(tcase, a_fork_in_the_middle_of_an_import_inherits_nothing_of_it, steps);
	return suite;
}
