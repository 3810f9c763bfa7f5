// SPDX-License-Identifier: MIT
#include "doctor_probe.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launch.h"

#define MAX_QUOTED 160

static int run(const char *runtime, char *const *environment, int output, int *status)
{
	posix_spawn_file_actions_t actions;
	struct path libraries, program;
	pid_t child;
	int error;

	if (!find_libraries(&libraries))
		return ENOENT;
	program = path_format("%s/" PROBE_PROGRAM, libraries.text);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	error = posix_spawn(&child, program.text, &actions, NULL,
			    (char *[]){ program.text, (char *)runtime, NULL }, environment);
	posix_spawn_file_actions_destroy(&actions);
	if (!error)
		waitpid(child, status, 0);
	return error;
}

/* Leaves out the place, time and thread that HIP puts before a line of its log. */
static struct label quote_line(const char *line)
{
	const char *end = strchrnul(line, '\n');
	const char *bracket = *line == ':' ? memchr(line, ']', end - line) : NULL;

	if (bracket)
		line = bracket + 1 + strspn(bracket + 1, " ");
	return label_format("%.*s", (int)MIN(end - line, MAX_QUOTED), line);
}

/* A runtime says first why it gives up, and last why it crashes. */
static struct label telling_words(const char *output, int status)
{
	const char *last = output + strlen(output);

	if (!WIFSIGNALED(status))
		return quote_line(output);
	if (WTERMSIG(status) == SIGALRM)
		return label_format("no answer in %d seconds", PROBE_SECONDS);
	if (!*output)
		return label_format("%s", strsignal(WTERMSIG(status)));
	for (last--; last > output && last[-1] != '\n';)
		last--;
	return label_format("%s: %s", strsignal(WTERMSIG(status)), quote_line(last).text);
}

static void read_answer(struct answer *answer, int output, int status)
{
	const off_t size = lseek(output, 0, SEEK_END);
	char end[64] = "";
	const off_t room = sizeof(end) - 1;
	const char *mark;

	if (pread(output, answer->output, sizeof(answer->output) - 1, 0) < 0 ||
	    pread(output, end, room, size > room ? size - room : 0) < 0)
		return;
	mark = strstr(end, PROBE_MARK);
	if (mark)
		answer->gpus = strtol(mark + strlen(PROBE_MARK), NULL, 10);
	answer->words = telling_words(answer->output, status);
}

struct answer probe(const char *runtime, char *const *environment)
{
	const int output = memfd_create("probe", MFD_CLOEXEC);
	struct answer answer = { .gpus = PROBE_FAILED };
	int status = 0;
	int error;

	if (output < 0) {
		answer.words = label_format("%s", strerror(errno));
		return answer;
	}
	error = run(runtime, environment, output, &status);
	if (error == ENOENT || error == ENOEXEC)
		answer.gpus = PROBE_ABSENT;
	else if (error)
		answer.words = label_format("%s", strerror(error));
	else
		read_answer(&answer, output, status);
	close(output);
	return answer;
}
