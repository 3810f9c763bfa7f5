// SPDX-License-Identifier: MIT
/* Calls that need Linux 7 or a recent driver of AMD's own, and what they give on other drivers. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "control_debug.h"
#include "support/buffers.h"
#include "support/edit.h"

#define TEXT	  "straight from the disk"
#define TEXT_SIZE (sizeof(TEXT) - 1)

static uint64_t copied;
static int32_t cause;

static HSAKMT_STATUS transfer(void *memory, uint64_t size, int fd, int64_t offset, int direction)
{
	copied = cause = 12345;
	return hsaKmtAisReadWriteFile(memory, size, fd, offset, direction, &copied, &cause);
}

static int text_file(void)
{
	const int fd = memfd_create("text", 0);

	ck_assert_int_eq(write(fd, TEXT, TEXT_SIZE), TEXT_SIZE);
	return fd;
}

START_TEST(a_file_goes_into_vram_and_back)
{
	char *vram, text[TEXT_SIZE + 1] = "";
	int fd;

	start("gfx90a", "dkms");
	vram = allocate(1, 2 * PAGE, PUBLIC_VRAM);
	fd = text_file();

	sim_interrupt(AMDKFD_IOC_AIS_OP, 2);
	assert_ok(transfer(vram + PAGE + 3, 100, fd, strlen("straight "), HSA_AIS_READ));
	ck_assert_uint_eq(copied, strlen("from the disk"));
	ck_assert_int_eq(cause, 0);
	ck_assert_str_eq(vram + PAGE + 3, "from the disk");

	assert_ok(hsaKmtAisReadWriteFile(vram + PAGE + 3, 4, fd, 0, HSA_AIS_WRITE, NULL, NULL));
	ck_assert_int_eq(pread(fd, text, TEXT_SIZE, 0), TEXT_SIZE);
	ck_assert_str_eq(text, "fromight from the disk");
}
END_TEST

START_TEST(a_failed_transfer_says_why)
{
	char *vram;

	start("gfx90a", "dkms");
	vram = allocate(1, PAGE, PUBLIC_VRAM);
	assert_status(transfer(vram + 1, PAGE, text_file(), 0, HSA_AIS_READ), INVALID_PARAMETER);
	assert_status(transfer(user_pages(PAGE), 1, text_file(), 0, HSA_AIS_READ),
		      INVALID_PARAMETER);
	assert_status(transfer(vram, 1, text_file(), 0, HSA_AIS_READ | HSA_AIS_WRITE),
		      INVALID_PARAMETER);
	assert_status(transfer(vram, 1, -1, 0, HSA_AIS_READ), ERROR);
	ck_assert_int_eq(cause, -EBADF);
	ck_assert_uint_eq(copied, 0);
}
END_TEST

START_TEST(mainline_lacks_amds_additions)
{
	start("gfx90a", "1.23");
	assert_status(transfer(allocate(1, PAGE, VRAM), 1, text_file(), 0, HSA_AIS_READ),
		      NOT_SUPPORTED);
	ck_assert_int_eq(cause, -ENOTTY);
	ck_assert_uint_eq(copied, 0);
	assert_status(hsaKmtSetSigbusDelay(1, 500), NOT_SUPPORTED);
	assert_status(hsaKmtSetPersistingCacheSize(1, MIB), NOT_SUPPORTED);
}
END_TEST

START_TEST(the_sigbus_delay_reaches_its_gpu)
{
	start("gfx90a-x2", "dkms");
	assert_ok(hsaKmtSetSigbusDelay(gpu_node(1), 500));
	ck_assert_uint_eq(sim_sigbus_delay(gpu_id(0)), 0);
	ck_assert_uint_eq(sim_sigbus_delay(gpu_id(1)), 500);
	assert_status(hsaKmtSetSigbusDelay(0, 500), NOT_SUPPORTED);
}
END_TEST

START_TEST(a_fabric_handle_leads_back_to_its_buffer)
{
	struct tree root = { .root = use_machine("gfx90a", "dkms") };
	HsaHandleExportDesc out = { .type = HSA_EXTERNAL_HANDLE_FABRIC };
	HsaHandleImportDesc in = { .type = HSA_EXTERNAL_HANDLE_FABRIC };
	HsaHandleImportFlags expect_tag = { { .IPCHandle = 1 } };
	HsaMemoryExportResult exported;
	HsaHandleImportResult imported;
	int free_descriptor;

	tree_mkdir(&root, "sys/class/drm/renderD128/device/ualink");
	open_and_acquire();
	ck_assert_uint_eq(node_properties(1).FabricHandleSupported, 1);
	in.device_handle = out.device_handle = libdrm_device(0);
	out.buf_handle = import_buffer(0, new_dmabuf());

	assert_ok(hsaKmtHandleExport(&out, &exported, NULL));
	in.fabric = exported.fabric;
	assert_ok(hsaKmtHandleImport(&in, &imported, NULL));
	ck_assert_ptr_eq(imported.buf_handle, out.buf_handle);
	ck_assert(!close(imported.dmabuf_fd));

	free_descriptor = imported.dmabuf_fd;
	in.metadata = 7;
	assert_status(hsaKmtHandleImport(&in, &imported, &expect_tag), INVALID_PARAMETER);
	ck_assert_int_eq(dup(STDERR_FILENO), free_descriptor);
	in.fabric.handle[0] ^= 1ULL << 40;
	assert_status(hsaKmtHandleImport(&in, &imported, NULL), ERROR);
}
END_TEST

static const struct {
	const char *driver;
	size_t waits;
} timelines[] = { { "1.17", 0 }, { "1.23", 2 } };

START_TEST(placing_waits_for_the_page_tables_where_the_driver_can)
{
	const struct sim_record *calls;
	HsaMemoryObjectHandle buffer;
	size_t count, waits = 0;
	uint64_t address;

	start("gfx90a", timelines[_i].driver);
	address = (uintptr_t)allocate(0, PAGE, FLAGS(.OnlyAddress = 1));
	buffer = import_buffer(0, new_dmabuf());

	sim_trace_start();
	assert_ok(hsaKmtMemoryVaMap(buffer, 0, PAGE, address, HSA_MEMORY_ACCESS_RW, 1));
	assert_status(hsaKmtMemoryVaMap(buffer, 0, PAGE, address, HSA_MEMORY_ACCESS_RW, 1), ERROR);
	assert_ok(hsaKmtMemoryVaUnmap(buffer, 0, PAGE, address, 1));
	calls = sim_trace_stop(&count);
	for (size_t i = 0; i < count; i++)
		waits += _IOC_NR(calls[i].request) == _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT);
	ck_assert_uint_eq(waits, timelines[_i].waits);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("newest drivers");
	TCase *tcase = add_case(suite, "newest drivers");

	tcase_add_test(tcase, a_file_goes_into_vram_and_back);
	tcase_add_test(tcase, a_failed_transfer_says_why);
	tcase_add_test(tcase, mainline_lacks_amds_additions);
	tcase_add_test(tcase, the_sigbus_delay_reaches_its_gpu);
	tcase_add_test(tcase, a_fabric_handle_leads_back_to_its_buffer);
	add_table_test(tcase, placing_waits_for_the_page_tables_where_the_driver_can, timelines);
	return suite;
}
