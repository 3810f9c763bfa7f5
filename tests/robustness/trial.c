// SPDX-License-Identifier: MIT
#include "robustness/trial.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60

static struct report {
	char subject[256];
	char failure[256];
} *report;
static unsigned int trials, failures;

void *trial_share(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	ck_assert_ptr_ne(memory, MAP_FAILED);
	return memory;
}

void use_host(const struct host *host)
{
	report = trial_share(sizeof(*report));
	/* Failures are provoked here by the thousand, and each would be explained. */
	setenv("HSAKMT_DEBUG_LEVEL", "0", 0);
	if (host->variable)
		setenv(host->variable, host->value, 1);
	use_machine(host->machine, host->driver);
}

void trial_describe(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(report->subject, sizeof(report->subject), format, args);
	va_end(args);
}

void trial_log_everything(void)
{
	setenv("HSAKMT_DEBUG_LEVEL", "7", 1);
	capture_stderr();
}

void trial_fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(report->failure, sizeof(report->failure), format, args);
	va_end(args);
	_exit(2);
}

bool trial_run(void (*body)(void))
{
	int status = 0;
	pid_t child;

	strcpy(report->failure, "an assertion or a sanitizer ended it");
	child = fork();
	if (!child) {
		signal(SIGALRM, SIG_DFL);
		alarm(PATIENCE_SECONDS);
		body();
		_exit(0);
	}
	if (child < 0 || waitpid(child, &status, 0) != child)
		ck_abort_msg("cannot run a trial: %s", strerror(errno));

	trials++;
	if (status) {
		failures++;
		fprintf(stderr, "%s: %s\n", report->subject,
			WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : report->failure);
	}
	return !status;
}

void assert_trials_passed(void)
{
	ck_assert_msg(trials && !failures, "%u of %u trials failed", failures, trials);
}

HSAKMT_STATUS trial_status(HSAKMT_STATUS status)
{
	switch (status) {
	case HSAKMT_STATUS_SUCCESS ... HSAKMT_STATUS_BUFFER_TOO_SMALL:
	case HSAKMT_STATUS_NOT_IMPLEMENTED ... HSAKMT_STATUS_OUT_OF_RESOURCES:
	case HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED ... HSAKMT_STATUS_HSAMMU_UNAVAILABLE:
	case HSAKMT_STATUS_WAIT_FAILURE ... HSAKMT_STATUS_WAIT_TIMEOUT:
	case HSAKMT_STATUS_MEMORY_ALREADY_REGISTERED ... HSAKMT_STATUS_MEMORY_ALIGNMENT:
		return status;
	default:
		trial_fail("%d is no status", (int)status);
	}
}
