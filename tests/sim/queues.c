// SPDX-License-Identifier: MIT
/* The simulated driver refuses the queues that the real one refuses. */
#include <string.h>

#include "support/raw_queue.h"
#include "tree.h"

typedef struct kfd_ioctl_create_queue_args request;

static const char *const drivers[] = { "1.11", "1.17", "dkms" };

static request open_with_request(const char *machine, const char *driver, uint32_t type)
{
	raw_start(machine, driver);
	return raw_queue_request(type);
}

static int create(request *args)
{
	return KFD(CREATE_QUEUE, args);
}

static int destroy(uint32_t id)
{
	return KFD_WITH(DESTROY_QUEUE, destroy_queue, id, 0);
}

static int unmap(uint64_t address)
{
	struct sim_buffer buffer;

	ck_assert(sim_find_buffer(address, &buffer));
	return raw_unmap(buffer.handle, 0);
}

#define FIELD(name) offsetof(request, name), sizeof(((request *)0)->name)

/* Each adds to one field of a good request. */
static const struct change {
	size_t offset, width;
	int64_t addend;
	int errors[ARRAY_SIZE(drivers)];
} changes[] = {
	{ FIELD(queue_percentage), 0, { 0, 0, 0 } },
	{ FIELD(queue_percentage), 1, { EINVAL, EINVAL, EINVAL } },
	{ FIELD(queue_percentage), 0x100, { EINVAL, 0, 0 } },
	{ FIELD(queue_priority), 16, { EINVAL, EINVAL, EINVAL } },
	{ FIELD(queue_type), KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID, { 524, 0, 0 } },
	{ FIELD(queue_type), 5, { 524, 524, 524 } },
	{ FIELD(gpu_id), 1, { EINVAL, EINVAL, EINVAL } },
	{ FIELD(ring_size), 4, { EINVAL, EINVAL, EINVAL } },
	{ FIELD(ring_size), RING_SIZE, { 0, EINVAL, EINVAL } },
	{ FIELD(ring_size), -(int)RING_SIZE, { 0, 0, 0 } },
	{ FIELD(ring_base_address), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(ring_base_address), INT64_MIN, { EFAULT, EFAULT, EFAULT } },
	{ FIELD(read_pointer_address), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(write_pointer_address), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(eop_buffer_size), -4, { 0, EINVAL, EINVAL } },
	{ FIELD(eop_buffer_size), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(ctl_stack_size), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(ctx_save_restore_size), -4, { 0, EINVAL, EINVAL } },
	{ FIELD(ctx_save_restore_size), 4, { 0, 0, EINVAL } },
	{ FIELD(ctx_save_restore_size), PAGE, { 0, EINVAL, EINVAL } },
	{ FIELD(ctx_save_restore_address), PAGE, { 0, EINVAL, EINVAL } },
};

START_TEST(requests_are_checked)
{
	const request good = open_with_request("gfx90a", drivers[_i], KFD_IOC_QUEUE_TYPE_COMPUTE);

	for (size_t row = 0; row < ARRAY_SIZE(changes); row++) {
		const struct change *change = &changes[row];
		request args = good;
		uint64_t value = 0;
		int result;

		memcpy(&value, (char *)&args + change->offset, change->width);
		value += change->addend;
		memcpy((char *)&args + change->offset, &value, change->width);
		result = create(&args);
		ck_assert_msg(result == -change->errors[_i], "row %zu gave %d", row, result);
		ck_assert_int_eq(destroy(0), result ? -EINVAL : 0);
	}
	ck_assert_int_eq(unmap(good.write_pointer_address), 0);
}
END_TEST

START_TEST(a_live_queue_pins_its_buffers)
{
	request args = open_with_request("gfx90a", drivers[_i], KFD_IOC_QUEUE_TYPE_COMPUTE);
	struct kfd_ioctl_update_queue_args update = { (uintptr_t)raw_writable(2 * PAGE), 0,
						      2 * PAGE, 100, 0 };
	int busy = _i ? -EBUSY : 0;

	ck_assert_int_eq(create(&args), 0);
	ck_assert_int_eq(unmap(args.read_pointer_address), busy);
	ck_assert_int_eq(unmap(args.eop_buffer_address), busy);
	ck_assert_int_eq(unmap(args.ctx_save_restore_address), busy);

	ck_assert_int_eq(KFD(UPDATE_QUEUE, &update), 0);
	ck_assert_int_eq(unmap(args.ring_base_address), 0);
	ck_assert_int_eq(unmap(update.ring_base_address), busy);
	update.ring_size = PAGE;
	ck_assert_int_eq(KFD(UPDATE_QUEUE, &update), _i ? -EFAULT : 0);
}
END_TEST

/* As real kernels report them. */
static const struct {
	const char *machine;
	uint32_t save_area, control_stack;
} real_sizes[] = {
	{ "gfx950", 22687744, 12288 },
	{ "gfx1151", 19185664, 16384 },
	{ "gfx1201", 30699520, 28672 },
};

START_TEST(sizes_are_the_real_drivers)
{
	const char *path = "sys/devices/virtual/kfd/kfd/topology/nodes/1/properties";
	struct tree tree = { .root = use_machine(real_sizes[_i].machine, "1.17") };
	char *properties = tree_read(&tree, path);
	struct sim_queue_sizes sizes;

	/* Renames the published figure, so that the driver has to work it out. */
	*strstr(properties, "cwsr_size") = '_';
	tree_write(&tree, path, "%s", properties);
	free(properties);
	raw_start(NULL, NULL);
	ck_assert(sim_queue_sizes(raw.gpu_ids[0], &sizes));
	ck_assert_uint_eq(sizes.save_area, real_sizes[_i].save_area);
	ck_assert_uint_eq(sizes.control_stack, real_sizes[_i].control_stack);
}
END_TEST

START_TEST(queues_run_out)
{
	request args = open_with_request("gfx900", "1.17", KFD_IOC_QUEUE_TYPE_SDMA);
	struct sim_queue queue;

	for (uint32_t id = 0; id < 4; id++) {
		ck_assert_int_eq(create(&args), 0);
		ck_assert(sim_find_queue(id, &queue) && queue.sdma_engine == id % 2);
	}
	ck_assert_int_eq(create(&args), -ENOMEM);
	args.queue_type = KFD_IOC_QUEUE_TYPE_SDMA_XGMI;
	ck_assert_int_eq(create(&args), -ENOMEM);
	args.queue_type = KFD_IOC_QUEUE_TYPE_SDMA_BY_ENG_ID;
	args.sdma_engine_id = 2;
	ck_assert_int_eq(create(&args), -EINVAL);

	args.queue_type = KFD_IOC_QUEUE_TYPE_COMPUTE;
	for (uint32_t id = 4; id < 127; id++) {
		ck_assert(!create(&args) && args.queue_id == id);
		ck_assert_uint_eq((uint16_t)args.doorbell_offset, (id - 4) * 8);
	}
	ck_assert_int_eq(create(&args), -ENOSPC);
	ck_assert_int_eq(destroy(50), 0);
	ck_assert(!create(&args) && args.queue_id == 50);
}
END_TEST

static int set_mask(uint32_t id, uint32_t bits, uint32_t first_word)
{
	uint32_t mask[32] = { first_word };
	struct kfd_ioctl_set_cu_mask_args args = { id, bits, (uintptr_t)mask };

	return KFD(SET_CU_MASK, &args);
}

START_TEST(masks_are_checked)
{
	request args = open_with_request(_i ? "gfx1100" : "gfx90a", "1.17", 0);

	ck_assert_int_eq(set_mask(0, 32, 3), -EFAULT);
	ck_assert_int_eq(create(&args), 0);
	ck_assert_int_eq(set_mask(0, 0, 3), -EINVAL);
	ck_assert_int_eq(set_mask(0, 33, 3), -EINVAL);
	ck_assert_int_eq(set_mask(0, 1 << 20, 3), 0);
	ck_assert_int_eq(set_mask(0, 32, 6), _i ? -EINVAL : 0);
}
END_TEST

static int debug(uint32_t op, struct kfd_runtime_info *info)
{
	struct kfd_ioctl_dbg_trap_args args = {
		.pid = getpid(),
		.op = op,
		.enable = { .rinfo_ptr = (uintptr_t)info,
			    .rinfo_size = sizeof(*info),
			    .dbg_fd = STDERR_FILENO },
	};

	return KFD(DBG_TRAP, &args);
}

START_TEST(a_debugger_and_a_mask_exclude_each_other_on_gfx1100)
{
	request args = open_with_request(_i ? "gfx1100" : "gfx1151", "1.17", 0);
	struct kfd_runtime_info info = { 0 };

	assert_done(KFD_WITH(RUNTIME_ENABLE, runtime_enable,
			     .mode_mask = KFD_RUNTIME_ENABLE_MODE_ENABLE_MASK));
	assert_done(create(&args));
	assert_done(debug(KFD_IOC_DBG_TRAP_ENABLE, &info));
	ck_assert_int_eq(set_mask(0, 32, 3), _i ? -EBUSY : 0);
	assert_done(debug(KFD_IOC_DBG_TRAP_DISABLE, NULL));
	assert_done(set_mask(0, 32, 3));
	assert_done(debug(KFD_IOC_DBG_TRAP_ENABLE, &info));
	ck_assert_uint_eq(info.runtime_state,
			  _i ? DEBUG_RUNTIME_STATE_ENABLED_BUSY : DEBUG_RUNTIME_STATE_ENABLED);
}
END_TEST

START_TEST(the_mes_needs_a_write_pointer_that_can_be_pinned)
{
	const request good = open_with_request("gfx1100", drivers[_i], KFD_IOC_QUEUE_TYPE_COMPUTE);
	static _Alignas(PAGE) char own_page[PAGE];
	struct kfd_ioctl_alloc_memory_of_gpu_args userptr = {
		.va_addr = (uintptr_t)own_page,
		.size = PAGE,
		.mmap_offset = (uintptr_t)own_page,
		.gpu_id = good.gpu_id,
		.flags = MEMORY(USERPTR) | MEMORY(WRITABLE),
	};
	request args = good;

	args.write_pointer_address = userptr.va_addr;
	assert_error(create(&args), EINVAL);
	assert_done(KFD(ALLOC_MEMORY_OF_GPU, &userptr));
	assert_done(raw_map(userptr.handle, 0));
	assert_error(create(&args), EPERM);
	args.write_pointer_address = (uintptr_t)raw_writable(2 * PAGE);
	assert_error(create(&args), EINVAL);
	args = good;
	assert_done(create(&args));
}
END_TEST

static int set_gws(uint32_t id, uint32_t count)
{
	struct kfd_ioctl_alloc_queue_gws_args args = { .queue_id = id, .num_gws = count };

	return KFD(ALLOC_QUEUE_GWS, &args);
}

START_TEST(one_queue_has_the_gws)
{
	request args = open_with_request("gfx90a", "1.17", KFD_IOC_QUEUE_TYPE_COMPUTE);

	ck_assert_int_eq(set_gws(0, 1), -EINVAL);
	ck_assert(!create(&args) && !create(&args));
	ck_assert_int_eq(set_gws(0, 0), -EINVAL);
	ck_assert_int_eq(set_gws(0, 1), 0);
	ck_assert_int_eq(set_gws(1, 1), -EBUSY);
	ck_assert_int_eq(destroy(0), 0);
	ck_assert_int_eq(set_gws(1, 1), 0);
}
END_TEST

START_TEST(only_a_stopped_queue_has_wave_state)
{
	request args = open_with_request("gfx90a", "1.17", KFD_IOC_QUEUE_TYPE_COMPUTE);
	struct kfd_ioctl_get_queue_wave_state_args state = {
		.ctl_stack_address = args.ctx_save_restore_address
	};

	ck_assert_int_eq(KFD(GET_QUEUE_WAVE_STATE, &state), -EFAULT);
	ck_assert_int_eq(create(&args), 0);
	ck_assert_int_eq(KFD(GET_QUEUE_WAVE_STATE, &state), -EINVAL);
	ck_assert(!KFD_WITH(UPDATE_QUEUE, update_queue, 0));
	ck_assert_int_eq(KFD(GET_QUEUE_WAVE_STATE, &state), 0);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("simulated queues");
	TCase *tcase = add_case(suite, "ioctls");

	add_table_test(tcase, requests_are_checked, drivers);
	add_table_test(tcase, a_live_queue_pins_its_buffers, drivers);
	add_table_test(tcase, sizes_are_the_real_drivers, real_sizes);
	tcase_add_test(tcase, queues_run_out);
	tcase_add_loop_test(tcase, masks_are_checked, 0, 2);
	tcase_add_loop_test(tcase, a_debugger_and_a_mask_exclude_each_other_on_gfx1100, 0, 2);
	add_table_test(tcase, the_mes_needs_a_write_pointer_that_can_be_pinned, drivers);
	tcase_add_test(tcase, one_queue_has_the_gws);
	tcase_add_test(tcase, only_a_stopped_queue_has_wave_state);
	return suite;
}
