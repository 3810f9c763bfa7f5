// SPDX-License-Identifier: MIT
/* The fields that came after ROCm 7.0, and the room of programs that do not know them. */
#include <dlfcn.h>
#include <string.h>

#include "support/edit.h"
#include "support/memory.h"
#include "support/work.h"

#define PLACED(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #field)
#define SIZED(type, size)	    _Static_assert(sizeof(type) == (size), #type)

SIZED(HsaNodeProperties, 396);
PLACED(HsaNodeProperties, CwsrSize, 368);
PLACED(HsaNodeProperties, WallClockKHz, 384);
SIZED(HsaQueueInfo, 76);
SIZED(HsaGraphicsResourceInfo, 40);
SIZED(HsaHandleImportDesc, 40);
PLACED(HsaHandleImportDesc, fabric, 12);
PLACED(HsaHandleImportDesc, metadata, 36);
SIZED(HsaHandleImportResult, 24);
PLACED(HsaHandleImportResult, alloc_size, 12);
SIZED(HsaHandleExportDesc, 28);
PLACED(HsaHandleExportDesc, buf_handle, 12);
SIZED(HsaMemoryExportResult, 16);
SIZED(HsaStructureSizes, 16);

#define UNTOUCHED 0xaaaaaaaaaaaaaaaa

START_TEST(nodes_have_the_drivers_sizes_and_the_clocks_rate)
{
	struct sim_queue_sizes sizes;
	HsaNodeProperties props;
	uint64_t frequency;

	start("gfx1151", "1.23");
	assert_ok(hsaKmtGetNodeProperties(gpu_node(0), &props));
	ck_assert(sim_queue_sizes(gpu_id(0), &sizes));
	ck_assert_uint_eq(props.CwsrSize, sizes.save_area);
	ck_assert_uint_eq(props.CtlStackSize, sizes.control_stack);
	ck_assert_uint_eq(props.WallClockKHz, 100000);
	ck_assert_uint_eq(props.FabricHandleSupported, 0);

	assert_ok(hsaKmtGetNodeWallclockFrequency(gpu_node(0), &frequency));
	ck_assert_uint_eq(frequency, 100000000);
	assert_ok(hsaKmtGetNodeWallclockFrequency(0, &frequency));
	ck_assert_uint_eq(frequency, 0);
}
END_TEST

START_TEST(the_plain_name_writes_368_bytes_of_a_node)
{
	__typeof__(&hsaKmtGetNodeProperties) plain = dlsym(RTLD_DEFAULT, "hsaKmtGetNodeProperties");
	HsaNodeProperties whole, part, expected;

	start("gfx1151", "1.23");
	memset(&part, 0xaa, sizeof(part));
	expected = part;
	assert_ok(hsaKmtGetNodeProperties(1, &whole));
	memcpy(&expected, &whole, 368);
	assert_ok(plain(1, &part));
	ck_assert_mem_eq(&part, &expected, sizeof(part));
}
END_TEST

START_TEST(the_plain_name_writes_68_bytes_of_a_queue)
{
	__typeof__(&hsaKmtGetQueueInfo) plain = dlsym(RTLD_DEFAULT, "hsaKmtGetQueueInfo");
	HsaQueueInfo whole, part = { .SaveAreaAllocSize = UNTOUCHED };
	struct ring ring;
	HSA_QUEUEID id;

	start("gfx942", "1.17");
	ring = create_ring(gpu_node(0));
	id = create_queue(&ring, HSA_QUEUE_COMPUTE).QueueId;
	assert_ok(hsaKmtUpdateQueue(id, 0, 0, ring.packets, PAGE, NULL));

	assert_ok(hsaKmtGetQueueInfo(id, &whole));
	assert_ok(plain(id, &part));
	ck_assert_uint_eq(whole.SaveAreaAllocSize, only_queue().args.ctx_save_restore_size);
	ck_assert_mem_eq(&part, &whole, 68);
	ck_assert_uint_eq(part.SaveAreaAllocSize, UNTOUCHED);
}
END_TEST

START_TEST(an_import_leaves_the_size_hint_alone)
{
	HsaGraphicsResourceInfo info = { .SizeHintInBytes = UNTOUCHED };
	uint32_t node = 1;
	uint64_t offset;
	int fd;

	start("gfx90a", "1.17");
	assert_ok(hsaKmtExportDMABufHandle(allocate(node, PAGE, VRAM), PAGE, &fd, &offset));
	assert_ok(hsaKmtRegisterGraphicsHandleToNodes(fd, &info, 1, &node));
	ck_assert_uint_eq(info.SizeInBytes, PAGE);
	ck_assert_uint_eq(info.NodeId, node);
	ck_assert_uint_eq(info.SizeHintInBytes, UNTOUCHED);
}
END_TEST

START_TEST(flags_that_matter_only_on_windows_change_nothing)
{
	uint32_t node = 1;
	void *flagged;

	start("gfx90a", "1.17");
	flagged = allocate(node, PAGE, FLAGS(.NonPaged = 1, .QueueObject = 1));
	ck_assert_uint_eq(driver_buffer(flagged).flags,
			  driver_buffer(allocate(node, PAGE, VRAM)).flags);
	assert_ok(hsaKmtMapMemoryToGPUNodes(flagged, PAGE, NULL,
					    (HsaMemMapFlags){ .Value = UINT32_MAX }, 1, &node));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("grown structures");
	TCase *tcase = add_case(suite, "structures");

	tcase_add_test(tcase, nodes_have_the_drivers_sizes_and_the_clocks_rate);
	tcase_add_test(tcase, the_plain_name_writes_368_bytes_of_a_node);
	tcase_add_test(tcase, the_plain_name_writes_68_bytes_of_a_queue);
	tcase_add_test(tcase, an_import_leaves_the_size_hint_alone);
	tcase_add_test(tcase, flags_that_matter_only_on_windows_change_nothing);
	return suite;
}
