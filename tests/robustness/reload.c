// SPDX-License-Identifier: MIT
/* A plugin host unloads the library and loads it again, while the driver remembers the first time.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "control.h"
#include "hsakmt/hsakmt.h"
#include "machine.h"
#include "support/suite.h"

#define call(name, ...)                                                                            \
	ck_assert_int_eq(((__typeof__(&hsaKmt##name))dlsym(library, "hsaKmt" #name))(__VA_ARGS__), \
			 0)

/* musl's dlclose() does nothing. */
#ifdef __GLIBC__
#define LIBC_UNLOADS true
#else
#define LIBC_UNLOADS false
#endif

static char root[] = "/tmp/hsakmt-test-XXXXXX";

static void build_machine(void)
{
	char why[512];

	ck_assert_ptr_nonnull(mkdtemp(root));
	ck_assert_msg(!machine_build("gfx90a", "1.17", root, why, sizeof(why)), "%s", why);
}

static void remove_machine(void)
{
	machine_remove(root);
}

/* The driver binds a render node and an event page once for each process. */
static void load_use_and_unload(void **kept)
{
	void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
	HsaMemFlags vram = { .ui32.NonPaged = 1 };
	HsaEventDescriptor descriptor = { 0 };
	HsaSystemProperties system;
	HsaEvent *event;

	ck_assert_msg(library, "%s", dlerror());
	call(OpenKFD);
	call(AcquireSystemProperties, &system);
	call(CreateEvent, &descriptor, false, true, &event);
	call(WaitOnEvent, event, 0);
	call(DestroyEvent, event);
	if (*kept)
		call(FreeMemory, *kept, 4096);
	call(AllocMemory, 1, 4096, vram, kept);
	call(ReleaseSystemProperties);
	call(CloseKFD);
	ck_assert_int_eq(dlclose(library), 0);
}

START_TEST(the_library_resumes_where_it_left_off)
{
	struct sim_objects first, last;
	void *kept = NULL;
	int status;

	ck_assert_ptr_null(dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD));
	sim_use(root, "1.17");
	load_use_and_unload(&kept);
	first = sim_live_objects();
	for (int round = 0; round < 20; round++)
		load_use_and_unload(&kept);
	last = sim_live_objects();
	ck_assert_mem_eq(&last, &first, sizeof(last));

	/* The library's fork handlers must still be there to run. */
	if (!fork())
		_exit(0);
	ck_assert_int_gt(wait(&status), 0);
	ck_assert_int_eq(status, 0);
}
END_TEST

/* Unlike the shared library, a plug-in that holds the archive can be unloaded. */
START_TEST(a_plugin_stays_loaded_once_it_serves_a_buffer)
{
	void *library = dlopen(PLUGIN, RTLD_NOW | RTLD_LOCAL), *memory, *imported;
	HsaSharedMemoryHandle handle;
	bool shares = _i;
	uint64_t size;

	ck_assert_msg(library, "%s", dlerror());
	sim_use(root, "1.17");
	call(OpenKFD);
	call(AllocMemory, 1, 4096, (HsaMemFlags){ .ui32.NonPaged = 1 }, &memory);
	if (shares)
		call(ShareMemory, memory, 4096, &handle);
	ck_assert_int_eq(dlclose(library), 0);

	library = dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD);
	ck_assert_int_eq(!!library, shares || !LIBC_UNLOADS);
	/* What an unloaded library held is lost, so this ends before the leak checker looks. */
	if (!shares)
		_exit(0);
	call(RegisterSharedHandle, &handle, &imported, &size);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("reload");
	TCase *tcase = add_case(suite, "reload");

	tcase_add_unchecked_fixture(tcase, build_machine, remove_machine);
	tcase_add_test(tcase, the_library_resumes_where_it_left_off);
	tcase_add_loop_test(tcase, a_plugin_stays_loaded_once_it_serves_a_buffer, 0, 2);
	return suite;
}
