// SPDX-License-Identifier: MIT
#include "support/harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"

static char scratch[] = "/tmp/hsakmt-test-XXXXXX";
static pid_t scratch_owner;

/* Made before Check forks and removed after, so that a test that dies leaves nothing. */
__attribute__((constructor)) static void create_scratch(void)
{
	if (!mkdtemp(scratch))
		abort();
	scratch_owner = getpid();
}

__attribute__((destructor)) static void remove_scratch(void)
{
	if (getpid() == scratch_owner)
		machine_remove(scratch);
}

const char *use_machine(const char *machine, const char *driver)
{
	static char root[64];
	char why[512];

	if (getenv("HSAKMT_TEST_REAL_DRIVER"))
		return NULL;

	snprintf(root, sizeof(root), "%s/XXXXXX", scratch);
	ck_assert_ptr_nonnull(mkdtemp(root));
	ck_assert_msg(!machine_build(machine, driver, root, why, sizeof(why)), "%s", why);
	sim_use(root, driver);
	return root;
}

unsigned int open_and_acquire(void)
{
	HsaSystemProperties system;

	assert_ok(hsaKmtOpenKFD());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	return system.NumNodes;
}

unsigned int start(const char *machine, const char *driver)
{
	use_machine(machine, driver);
	return open_and_acquire();
}

static uint32_t find_gpu(unsigned int index, HsaNodeProperties *props)
{
	for (uint32_t node = 0;; node++) {
		assert_ok(hsaKmtGetNodeProperties(node, props));
		if (props->KFDGpuID && !index--)
			return node;
	}
}

uint32_t gpu_node(unsigned int index)
{
	HsaNodeProperties props;

	return find_gpu(index, &props);
}

uint32_t gpu_id(unsigned int index)
{
	HsaNodeProperties props;

	find_gpu(index, &props);
	return props.KFDGpuID;
}

void *allocate(uint32_t node, uint64_t size, HsaMemFlags flags)
{
	void *address = NULL;

	assert_ok(hsaKmtAllocMemory(node, size, flags, &address));
	return address;
}

void *user_pages(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	ck_assert_ptr_ne(pages, MAP_FAILED);
	return pages;
}

bool is_cpu_mapped(const void *address)
{
	return !msync((void *)((uintptr_t)address & ~(PAGE - 1)), PAGE, MS_ASYNC);
}

void run_in_child(void (*body)(void))
{
	pid_t child = fork();
	int status;

	ck_assert_int_ge(child, 0);
	if (!child) {
		body();
		_exit(0);
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	/* A failed assertion in the child has left its own message, which this would replace. */
	if (WIFEXITED(status) && WEXITSTATUS(status) == 1)
		_exit(1);
	ck_assert_int_eq(status, 0);
}

static int real_stderr, capture;

void capture_stderr(void)
{
	real_stderr = dup(STDERR_FILENO);
	capture = memfd_create("stderr", MFD_CLOEXEC);
	ck_assert_int_eq(dup2(capture, STDERR_FILENO), STDERR_FILENO);
}

const char *captured_stderr(void)
{
	static char text[1 << 16];
	ssize_t length = pread(capture, text, sizeof(text) - 1, 0);

	dup2(real_stderr, STDERR_FILENO);
	close(real_stderr);
	close(capture);
	ck_assert_int_ge(length, 0);
	text[length] = '\0';
	return text;
}
