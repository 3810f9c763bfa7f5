// SPDX-License-Identifier: MIT
/*
 * Only a holder of the handle gets the buffer, and no peer can hold up another. Every socket here
 * belongs to the test's own processes.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/peer.h"

#define TIME_LIMIT  10.0
#define NOBODY	    65534
#define SERVER_WORD 7

static uid_t pretended_user;

/* The library sees this in place of libc's. */
__attribute__((visibility("default"))) uid_t geteuid(void)
{
	return pretended_user ? pretended_user : getuid();
}

/* Only root really can. For anyone else it is enough that the library believes it. */
static void become_another_user(void)
{
	if (getuid())
		pretended_user = getuid() + 1;
	else
		ck_assert_int_eq(setresuid(NOBODY, NOBODY, NOBODY), 0);
}

/* Opens a socket, and binds or connects it to the name of @handle's server. */
static int open_named(struct handle handle, bool binds)
{
	struct sockaddr_un name = { AF_UNIX, "" };
	int length = sprintf(name.sun_path + 1, "hsakmt-%08x", handle.words[SERVER_WORD]);
	socklen_t size = sizeof(name.sun_family) + 1 + length;
	int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);

	ck_assert_int_ge(fd, 0);
	if (binds)
		ck_assert(!bind(fd, (struct sockaddr *)&name, size) && !listen(fd, 1));
	else
		ck_assert_int_eq(connect(fd, (struct sockaddr *)&name, size), 0);
	return fd;
}

/* Sends @message as an importer would. Says whether a descriptor came back. */
static bool gets_a_buffer(struct handle handle, const void *message, size_t size)
{
	char reply[64], control[CMSG_SPACE(sizeof(int))];
	struct msghdr header = {
		.msg_iov = &(struct iovec){ reply, sizeof(reply) },
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};
	int fd = open_named(handle, false);
	bool got;

	send(fd, message, size, MSG_NOSIGNAL);
	got = recvmsg(fd, &header, 0) > 0 && header.msg_controllen;
	close(fd);
	return got;
}

static struct handle start_with_exporter(struct peer *exporter, void (*body)(struct peer))
{
	use_machine("gfx90a", "1.17");
	*exporter = peer_start(body);
	open_and_acquire();
	return receive_handle(*exporter);
}

START_TEST(each_buffer_has_128_random_bits_that_its_socket_does_not_show)
{
	uint32_t ones[4] = { 0 }, zeros[4] = { 0 };
	struct handle first;

	start("gfx90a", "1.17");
	first = share(page_with(0));
	for (int i = 0; i < 64; i++) {
		struct handle handle = share(page_with(0));

		ck_assert_uint_eq(handle.words[SERVER_WORD], first.words[SERVER_WORD]);
		for (int word = 0; word < 4; word++) {
			ones[word] |= handle.words[word];
			zeros[word] |= ~handle.words[word];
		}
	}
	for (int word = 0; word < 4; word++)
		ck_assert_uint_eq(ones[word] & zeros[word], UINT32_MAX);
	close(open_named(first, false));
}
END_TEST

/* The name's bits stay as they are: any other name is not this test's to connect to. */
START_TEST(a_handle_with_any_bit_wrong_is_refused)
{
	struct sim_objects before;
	struct handle handle;

	start("gfx90a", "1.17");
	share(page_with(0));
	handle = share(page_with(0));
	before = sim_live_objects();
	for (unsigned int bit = 0; bit < 32 * SERVER_WORD; bit++) {
		struct handle forged = handle;

		forged.words[bit / 32] ^= 1U << bit % 32;
		ck_assert_int_ne(try_import(forged), HSAKMT_STATUS_SUCCESS);
	}
	for (size_t kept = 0; kept <= 4 * sizeof(uint32_t); kept++) {
		struct handle truncated = { { 0 } };

		memcpy(&truncated, &handle, kept);
		assert_status(try_import(truncated), INVALID_PARAMETER);
	}
	assert_no_leak(before);
	assert_ok(try_import(handle));
}
END_TEST

START_TEST(the_server_answers_only_a_whole_handle)
{
	struct handle twice[2];

	start("gfx90a", "1.17");
	twice[0] = twice[1] = share(page_with(0));
	for (size_t size = 0; size <= sizeof(twice); size++)
		ck_assert_int_eq(gets_a_buffer(twice[0], twice, size), size == sizeof(twice[0]));
}
END_TEST

static void export_as_another_user(struct peer parent)
{
	open_and_acquire();
	become_another_user();
	send_handle(parent, share(page_with(EXPORTED)));
	peer_meet(parent);
}

START_TEST(the_exporter_refuses_another_user_who_has_the_handle)
{
	struct peer exporter;
	struct handle handle = start_with_exporter(&exporter, export_as_another_user);

	ck_assert(!gets_a_buffer(handle, &handle, sizeof(handle)));
	peer_kill(exporter);
}
END_TEST

static void import_as_another_user(struct peer parent)
{
	open_and_acquire();
	become_another_user();
	assert_status(try_import(receive_handle(parent)), ERROR);
}

/* Takes the name of an exporter that has gone. Returns the connection of @importer to it. */
static int squat(void (*body)(struct peer), struct peer *importer)
{
	struct peer exporter;
	struct handle handle;
	int listener, connection;

	use_machine("gfx90a", "1.17");
	*importer = peer_start(body);
	exporter = peer_start(export_a_page);
	handle = receive_handle(exporter);
	peer_kill(exporter);

	listener = open_named(handle, true);
	send_handle(*importer, handle);
	connection = accept(listener, NULL, NULL);
	ck_assert_int_ge(connection, 0);
	return connection;
}

START_TEST(the_importer_tells_another_user_nothing)
{
	struct peer importer;
	int connection = squat(import_as_another_user, &importer);
	char byte;

	ck_assert_int_eq(recv(connection, &byte, 1, 0), 0);
	peer_finish(importer);
}
END_TEST

static void import_in_vain(struct peer parent)
{
	struct sim_objects before;
	unsigned int descriptors;

	open_and_acquire();
	before = sim_live_objects();
	descriptors = count_descriptors("");
	assert_status(try_import(receive_handle(parent)), ERROR);
	assert_no_leak(before);
	ck_assert_uint_eq(count_descriptors(""), descriptors);
}

static const struct bad_reply {
	int32_t error;
	size_t size;
	size_t descriptors;
} bad_replies[] = {
	{ 0, 16, 0 }, { 5, 16, 0 }, { INT32_MIN, 16, 0 }, { 0, 16, 1 },
	{ 0, 16, 2 }, { 0, 15, 1 }, { 0, 17, 1 },
};

START_TEST(the_importer_survives_a_bad_reply)
{
	const struct bad_reply *bad = &bad_replies[_i];
	const int passed[] = { STDERR_FILENO, STDERR_FILENO };
	int32_t reply[8] = { bad->error };
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(passed))];
	} control = { .space = "" };
	struct msghdr header = {
		.msg_iov = &(struct iovec){ reply, bad->size },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = bad->descriptors ? sizeof(control) : 0,
	};
	struct peer importer;
	int connection = squat(import_in_vain, &importer);

	control.header.cmsg_len = CMSG_LEN(bad->descriptors * sizeof(int));
	control.header.cmsg_level = SOL_SOCKET;
	control.header.cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(&control.header), passed, sizeof(passed));
	ck_assert_int_eq(sendmsg(connection, &header, 0), bad->size);
	peer_finish(importer);
}
END_TEST

static void export_and_count_sockets(struct peer parent)
{
	unsigned int before = count_descriptors("socket:");

	export_a_page(parent);
	ck_assert_uint_le(count_descriptors("socket:"), before + 1 + 17);
	peer_meet(parent);
}

START_TEST(silent_peers_hold_up_nobody_and_are_dropped)
{
	struct peer exporter;
	struct handle handle = start_with_exporter(&exporter, export_and_count_sockets);
	int silent[200];
	char byte;

	for (size_t i = 0; i < ARRAY_SIZE(silent); i++)
		silent[i] = open_named(handle, false);
	/* A server that waited for each of them would not get to this within the time limit. */
	assert_ok(try_import(handle));
	peer_meet(exporter);

	for (size_t i = 0; i < ARRAY_SIZE(silent); i++)
		ck_assert_int_eq(recv(silent[i], &byte, 1, 0), 0);
	peer_meet(exporter);
	peer_finish(exporter);
}
END_TEST

START_TEST(peers_that_leave_early_do_no_harm)
{
	struct peer exporter;
	struct handle handle = start_with_exporter(&exporter, export_a_page);

	/* The exporter answers them when they have gone, which could raise SIGPIPE. */
	kill(exporter.pid, SIGSTOP);
	waitpid(exporter.pid, NULL, WUNTRACED);
	for (int i = 0; i < 20; i++) {
		int fd = open_named(handle, false);

		send(fd, &handle, sizeof(handle), 0);
		close(fd);
	}
	kill(exporter.pid, SIGCONT);
	assert_ok(try_import(handle));
	peer_meet(exporter);
	peer_finish(exporter);
}
END_TEST

static void ignore(int number)
{
}

START_TEST(a_stopped_exporter_gives_a_status_in_time)
{
	const struct itimerval often = { { 0, 100000 }, { 0, 100000 } };
	struct peer exporter;
	struct handle handle = start_with_exporter(&exporter, export_a_page);
	double began = seconds_now();

	kill(exporter.pid, SIGSTOP);
	waitpid(exporter.pid, NULL, WUNTRACED);
	/* Signals neither end the wait nor prolong it. */
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = ignore }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	assert_status(try_import(handle), WAIT_TIMEOUT);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 0 }, { 0, 0 } }, NULL);
	ck_assert_double_ge(seconds_now() - began, TIME_LIMIT - 0.01);
	ck_assert_double_lt(seconds_now() - began, 2 * TIME_LIMIT);

	kill(exporter.pid, SIGCONT);
	assert_ok(try_import(handle));
	peer_kill(exporter);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("ipc guards");
	TCase *tcase = add_case(suite, "guards");

	tcase_add_test(tcase, each_buffer_has_128_random_bits_that_its_socket_does_not_show);
	tcase_add_test(tcase, a_handle_with_any_bit_wrong_is_refused);
	tcase_add_test(tcase, the_server_answers_only_a_whole_handle);
	tcase_add_test(tcase, the_exporter_refuses_another_user_who_has_the_handle);
	tcase_add_test(tcase, the_importer_tells_another_user_nothing);
	add_table_test(tcase, the_importer_survives_a_bad_reply, bad_replies);
	tcase_add_test(tcase, silent_peers_hold_up_nobody_and_are_dropped);
	tcase_add_test(tcase, peers_that_leave_early_do_no_harm);
	tcase_add_test(tcase, a_stopped_exporter_gives_a_status_in_time);
	return suite;
}
