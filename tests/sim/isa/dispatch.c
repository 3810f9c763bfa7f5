// SPDX-License-Identifier: MIT
/* Grids, the sharing of time, faults and traps. */
#include <fenv.h>
#include <string.h>

#include "rig.h"

#define DATA_PAGE(number) (gpu_address(data) + (uint64_t)(number) * ISA_PAGE_SIZE)

static void start(const char *source)
{
	rig_assemble(source);
	ck_assert_int_eq(rig_start(), ISA_RUNNING);
}

static void set_trap_handler(const char *source)
{
	assemble(rig.env.target, 64, source, rig.memory.trap_handler,
		 sizeof(rig.memory.trap_handler));
	rig.env.trap_handler = gpu_address(trap_handler);
	rig.env.trap_memory = gpu_address(data);
}

static void set_up(void)
{
	rig_init(ISA_GFX90A);
}

/* Each work-item counts itself in a 16 x 16 x 16 array. */
START_TEST(a_grid_with_partial_groups_runs_each_work_item_once)
{
	const char *unpack =
		"v_bfe_u32 v1, v0, 10, 10; v_bfe_u32 v2, v0, 20, 10; v_and_b32 v0, 1023, v0;";
	const uint32_t grid[] = { 13, 7, 11 };
	const uint16_t group[] = { 5, 4, 6 };
	char source[512];

	snprintf(
		source, sizeof(source),
		"%s v_mad_u32_u24 v0, s2, 5, v0; v_mad_u32_u24 v1, s3, 4, v1; v_mad_u32_u24 v2, s4, 6, v2;"
		"v_lshl_or_b32 v1, v2, 4, v1; v_lshl_or_b32 v0, v1, 4, v0; v_lshlrev_b32 v0, 2, v0;"
		"v_mov_b32 v1, 1; global_atomic_add v0, v1, s[0:1]; s_endpgm",
		_i == ISA_GFX90A ? unpack : "");
	rig_init(_i);
	rig_assemble(source);
	rig.memory.packet.dimensions = 3;
	memcpy(rig.memory.packet.grid_size, grid, sizeof(grid));
	memcpy(rig.memory.packet.group_size, group, sizeof(group));
	rig_run();
	for (unsigned int i = 0; i < 16 * 16 * 16; i++)
		ck_assert_uint_eq(rig.memory.data[i],
				  i % 16 < grid[0] && i / 16 % 16 < grid[1] && i / 256 < grid[2]);
}
END_TEST

/* With groups of 8, of which the last may have 3, starting at group 1 */
static const struct {
	uint32_t initiator;
	uint32_t end;
	uint32_t work_items[5];
} pm4_grids[] = {
	{ 0x01, 4, { 0, 8, 8, 8, 0 } },
	{ 0x03, 4, { 0, 8, 8, 3, 0 } },
	{ 0x05, 2, { 8, 8, 0, 0, 0 } },
	{ 0x21, 21, { 0, 8, 5, 0, 0 } },
	{ 0x01, 0, { 0 } },
};

START_TEST(a_pm4_grid_follows_its_initiator)
{
	const uint32_t body[] = { pm4_grids[_i].end, 1, 1, pm4_grids[_i].initiator };
	const uint32_t regs[ISA_COMPUTE_REGS] = {
		[0x04] = 1,
		[0x07] = 3 << 16 | 8,
		1,
		1,
		[0x0c] = (uint32_t)(gpu_address(code) >> 8),
		gpu_address(code) >> 40,
		[0x13] = 2 << 1 | 1 << 7,
		[0x40] = (uint32_t)gpu_address(data),
		gpu_address(data) >> 32,
	};

	rig_assemble(
		"v_lshlrev_b32 v0, 2, s2; v_mov_b32 v1, 1; global_atomic_add v0, v1, s[0:1]; s_endpgm");
	ck_assert_int_eq(isa_start_pm4(rig.dispatch, &rig.env, regs, body, &rig.report),
			 ISA_RUNNING);
	ck_assert_int_eq(rig_continue(), ISA_DONE);
	ck_assert_mem_eq(rig.memory.data, pm4_grids[_i].work_items,
			 sizeof(pm4_grids[_i].work_items));
}
END_TEST

static void require_refusal(enum isa_invalid why)
{
	ck_assert_int_eq(rig_start(), ISA_INVALID);
	ck_assert_int_eq(rig.report.invalid, why);
}

START_TEST(impossible_packets_are_refused)
{
	require_refusal(ISA_INVALID_CODE);
	rig_assemble("s_endpgm");
	rig_set_grid(2048, 1025);
	require_refusal(ISA_INVALID_GROUP_SIZE);
	rig_set_grid(2048, 0);
	require_refusal(ISA_INVALID_GROUP_SIZE);
	rig_set_grid(2048, 1024);
	rig.memory.packet.group_bytes = 64 * KIB + 1;
	require_refusal(ISA_INVALID_GROUP_MEMORY);
	rig.memory.packet.group_bytes--;
	rig_run();
	rig.memory.packet.dimensions = 0;
	require_refusal(ISA_INVALID_DIMENSIONS);
}
END_TEST

START_TEST(scratch_must_hold_a_whole_group)
{
	rig_assemble("s_endpgm");
	rig_set_grid(256, 256);
	rig.memory.queue.tmpring_size = 1 << 12 | 4;
	rig.memory.packet.private_bytes = 16;
	rig_run();
	rig.memory.packet.private_bytes = 17;
	ck_assert_int_eq(rig_start(), ISA_NEEDS_SCRATCH);
	rig.memory.queue.tmpring_size = 2 << 12 | 3;
	ck_assert_int_eq(rig_start(), ISA_NEEDS_SCRATCH);
}
END_TEST

START_TEST(a_polling_shader_gives_up_its_time)
{
	start("again: s_load_dword s8, s[0:1], 0; s_cmp_eq_u32 s8, 0; s_cbranch_scc1 again; s_endpgm");
	ck_assert_int_eq(rig_continue(), ISA_RUNNING);
	ck_assert_uint_eq(isa_waves(rig.dispatch), 1);
	rig.memory.data[0] = 1;
	ck_assert_int_eq(rig_continue(), ISA_DONE);
	ck_assert_uint_eq(isa_waves(rig.dispatch), 0);
}
END_TEST

/* Eight compute units hold 256 waves; one more never starts, on hardware as here. */
START_TEST(as_many_groups_as_fit_can_wait_for_each_other)
{
	rig_set_grid(256 + _i, 1);
	rig.memory.data[1] = 256 + _i;
	start("s_mov_b32 s8, 1; s_atomic_add s8, s[0:1], 0;"
	      "again: s_sleep 1; s_load_dwordx2 s[8:9], s[0:1], 0; s_cmp_lt_u32 s8, s9; s_cbranch_scc1 again; s_endpgm");
	for (int attempt = 0; attempt < 3; attempt++)
		rig_continue();
	ck_assert_int_eq(rig_continue(), _i ? ISA_WAITING : ISA_DONE);
	ck_assert_uint_eq(rig.memory.data[0], 256);
}
END_TEST

START_TEST(a_barrier_does_not_wait_for_waves_that_ended)
{
	rig_set_grid(256, 256);
	rig_assemble(
		"v_cmp_gt_u32 vcc, 192, v0; s_cbranch_vccnz stay; s_endpgm;"
		"stay: v_mov_b32 v1, 0; v_mov_b32 v2, 1; ds_add_u32 v1, v2; s_barrier; ds_read_b32 v1, v1;"
		"v_lshlrev_b32 v0, 2, v0; global_store_dword v0, v1, s[0:1]; s_endpgm");
	rig_run();
	for (int i = 0; i < 256; i++)
		ck_assert_uint_eq(rig.memory.data[i], i < 192 ? 192 : 0);
}
END_TEST

START_TEST(a_gws_semaphore_blocks_until_it_is_signalled)
{
	start("s_mov_b32 m0, 2 << 16; ds_gws_sema_p offset:1 gds; s_endpgm");
	ck_assert_int_eq(rig_continue(), ISA_WAITING);
	rig.gws.resource[3].count = 1;
	ck_assert_int_eq(rig_continue(), ISA_DONE);
	ck_assert_uint_eq(rig.gws.resource[3].count, 0);
}
END_TEST

static uint32_t translations;
static bool (*plain_translate)(void *, uint64_t, unsigned int, struct isa_span *);

static bool translate_or_preempt(void *context, uint64_t address, unsigned int access,
				 struct isa_span *span)
{
	rig.preempted = ++translations % 5 == 0;
	return !rig.preempted && plain_translate(context, address, access, span);
}

/* Each wave mixes its number into one word, again and again, so the word tells their order. */
static uint32_t order_for(uint64_t seed, unsigned int budget)
{
	enum isa_status status;

	rig.memory.data[0] = 0;
	rig.env.seeded = true;
	rig.env.seed = seed;
	rig.env.translate = plain_translate;
	rig_set_grid(20 * 256, 256);
	start("v_readfirstlane_b32 s9, v0; s_add_u32 s9, s9, s2; again: s_load_dword s8, s[0:1], 0;"
	      "s_mul_i32 s8, s8, 33; s_add_u32 s8, s8, s9; s_store_dword s8, s[0:1], 0;"
	      "s_add_u32 s10, s10, 1; s_cmp_lt_u32 s10, 100; s_cbranch_scc1 again; s_endpgm");
	if (budget == 1)
		rig.env.translate = translate_or_preempt;
	do {
		rig.preempted = false;
		status = isa_run(rig.dispatch, rig.runner, &rig.env, budget, &rig.report);
	} while (status == ISA_RUNNING);
	ck_assert_int_eq(status, ISA_DONE);
	return rig.memory.data[0];
}

START_TEST(the_order_of_waves_depends_only_on_the_seed)
{
	uint32_t order;

	plain_translate = rig.env.translate;
	order = order_for(_i, 1000000);
	ck_assert_uint_eq(order_for(_i, 700), order);
	ck_assert_uint_eq(order_for(_i, 1), order);
	ck_assert_uint_gt(translations, 100);
	ck_assert_uint_ne(order_for(_i + 1, 1000000), order);
}
END_TEST

START_TEST(the_hosts_rounding_mode_is_neither_used_nor_lost)
{
	rig_assemble(
		"v_mov_b32 v1, 0x30000000; v_add_f32 v1, 1.0, v1; v_mov_b32 v0, 0; global_store_dword v0, v1, s[0:1]; s_endpgm");
	fesetround(FE_UPWARD);
	rig_run();
	ck_assert_int_eq(fegetround(), FE_UPWARD);
	ck_assert_uint_eq(rig.memory.data[0], 0x3f800000);
}
END_TEST

static void require_fault(uint64_t address, unsigned int access)
{
	ck_assert_int_eq(rig_continue(), ISA_MEMORY_FAULT);
	ck_assert_uint_eq(rig.report.address, address);
	ck_assert_uint_eq(rig.report.access, access);
}

START_TEST(an_atomic_that_faults_in_one_lane_is_done_once_in_all)
{
	start("v_lshlrev_b32 v0, 7, v0; v_mov_b32 v1, 1; global_atomic_add v0, v1, s[0:1] offset:4; s_endpgm");
	rig.read_only_page = DATA_PAGE(1);
	require_fault(DATA_PAGE(1) + 4, ISA_READ | ISA_WRITE);
	rig.read_only_page = 0;
	ck_assert_int_eq(rig_continue(), ISA_DONE);
	for (int lane = 0; lane < 64; lane++)
		ck_assert_uint_eq(rig.memory.data[32 * lane + 1], 1);
}
END_TEST

START_TEST(a_load_that_faults_keeps_its_address)
{
	rig.memory.data[1023] = 0x22110000;
	rig.memory.data[1024] = 0x00004433;
	start("v_mov_b32 v0, 4094; global_load_dword v0, v0, s[0:1]; v_mov_b32 v1, 0; global_store_dword v1, v0, s[0:1]; s_endpgm");
	rig.missing_page = DATA_PAGE(1);
	require_fault(DATA_PAGE(1), ISA_READ);
	rig.missing_page = 0;
	ck_assert_int_eq(rig_continue(), ISA_DONE);
	ck_assert_uint_eq(rig.memory.data[0], 0x44332211);
}
END_TEST

START_TEST(a_page_that_was_read_can_still_refuse_a_write)
{
	start("s_load_dword s8, s[0:1], 0; s_store_dword s8, s[0:1], 8; s_endpgm");
	rig.read_only_page = DATA_PAGE(0);
	require_fault(DATA_PAGE(0) + 8, ISA_WRITE);
}
END_TEST

START_TEST(inactive_lanes_touch_no_memory)
{
	rig_assemble(
		"v_lshlrev_b32 v0, 12, v0; s_mov_b64 exec, 5; global_store_dword v0, v0, s[0:1]; s_endpgm");
	rig.missing_page = DATA_PAGE(1);
	rig_run();
	ck_assert_uint_eq(rig.memory.data[2048], 8192);
}
END_TEST

START_TEST(code_goes_through_the_page_table)
{
	start("s_setpc_b64 s[0:1]");
	require_fault(DATA_PAGE(0), ISA_EXECUTE);

	start("again: s_branch again");
	ck_assert_int_eq(rig_continue(), ISA_RUNNING);
	rig.missing_page = RIG_ADDRESS;
	require_fault(gpu_address(code), ISA_EXECUTE);
}
END_TEST

START_TEST(code_that_is_overwritten_is_decoded_again)
{
	char source[128];

	for (int value = 1000; value < 1003; value++) {
		snprintf(
			source, sizeof(source),
			"again: s_nop 0; s_mov_b32 s8, %d; s_store_dword s8, s[0:1], 0; s_branch again",
			value);
		rig_assemble(source);
		if (value != 1001) /* that one changes under the running wave */
			ck_assert_int_eq(rig_start(), ISA_RUNNING);
		ck_assert_int_eq(rig_continue(), ISA_RUNNING);
		ck_assert_int_eq(rig.memory.data[0], value);
	}
}
END_TEST

START_TEST(a_wave_can_change_its_own_code)
{
	rig_assemble(
		"s_getpc_b64 s[6:7]; s_mov_b32 s9, 2000; s_store_dword s9, s[6:7], 24; s_icache_inv;"
		"s_mov_b32 s8, 1000; s_store_dword s8, s[0:1], 0; s_endpgm");
	rig_run();
	ck_assert_uint_eq(rig.memory.data[0], 2000);
}
END_TEST

START_TEST(a_kernel_may_have_more_constants_than_are_kept)
{
	rig_run_fragment(ISA_GFX90A,
			 "v_mov_b32 v1, 0; .set term, 1000; .rept 1000; v_add_u32 v1, term, v1;"
			 ".set term, term + 1; .endr");
	ck_assert_uint_eq(rig.memory.data[63], 1000 * (1000 + 1999) / 2);
}
END_TEST

START_TEST(a_kernel_may_be_larger_than_the_decoded_code_that_is_kept)
{
	rig_assemble(
		"again: .rept 20000; s_addk_i32 s8, 1; .endr; s_add_u32 s9, s9, 1; s_cmp_lt_u32 s9, 3;"
		"s_cbranch_scc1 again; s_store_dword s8, s[0:1], 0; s_endpgm");
	rig_run();
	ck_assert_uint_eq(rig.memory.data[0], 60000);
}
END_TEST

static const struct {
	const char *code;
	const char *message;
} unmodelled[] = {
	{ "v_cubeid_f32 v0, v0, v1, v2", "v_cubeid_f32 at 0x123400000100 is not modelled" },
	{ "buffer_load_format_x v0, off, s[0:3], 0",
	  "buffer_load_format_x at 0x123400000100 is not modelled" },
	{ "image_load v0, v0, s[0:7] dmask:1", "image opcode 0 at 0x123400000100 is not modelled" },
	{ "s_nop 0; .long 0xbfff0000", "SOPP opcode 127 at 0x123400000104 is not modelled" },
	{ ".long 0xffffffff", "unknown opcode 63 at 0x123400000100 is not modelled" },
	{ "s_getreg_b32 s0, hwreg(40)",
	  "s_getreg_b32 at 0x123400000100 is not modelled with these operands" },
};

START_TEST(what_is_not_modelled_is_named)
{
	start(unmodelled[_i].code);
	ck_assert_int_eq(rig_continue(), ISA_ILLEGAL);
	ck_assert_str_eq(rig.report.message, unmodelled[_i].message);
}
END_TEST

/* Sanitizers make the most of this one. Each word is tried as a kernel's first instruction. */
START_TEST(random_code_cannot_harm_the_host)
{
	const uint32_t formats[] = { 0x00, 0x7c, 0x7e, 0x80, 0xb0, 0xbe, 0xbf, 0xc0,
				     0xd0, 0xd1, 0xd2, 0xd3, 0xd8, 0xdc, 0xe0 };
	const uint32_t end = 0xbf810000;
	unsigned int finished = 0;
	uint64_t random = _i;

	rig_init(_i);
	rig_assemble("s_endpgm");
	for (int attempt = 0; attempt < 20000; attempt++) {
		uint32_t words[] = { next_random(&random), next_random(&random), end, end };

		words[0] = words[0] >> (attempt & 1 ? 6 : 8) |
			   formats[attempt / 2 % ARRAY_SIZE(formats)] << 24;
		memcpy(rig.memory.code, words, sizeof(words));
		finished += rig_start() == ISA_RUNNING &&
			    isa_run(rig.dispatch, rig.runner, &rig.env, 1, &rig.report) == ISA_DONE;
	}
	ck_assert_uint_gt(finished, 2000);
}
END_TEST

/* Writes ttmp0, ttmp1 and TRAPSTS to the trap memory, and sends an interrupt. */
#define RECORD_TRAP                                                                             \
	"s_getreg_b32 ttmp2, hwreg(HW_REG_TRAPSTS); s_store_dwordx4 ttmp[0:3], ttmp[14:15], 0;" \
	"s_mov_b32 m0, 0x825; s_sendmsg sendmsg(MSG_INTERRUPT);"
#define RESUME "s_setreg_b32 hwreg(HW_REG_STATUS), ttmp12; s_rfe_b64 ttmp[0:1]"

static void require_trap(unsigned int offset, uint32_t cause, uint32_t trapsts)
{
	ck_assert_uint_eq(rig.memory.data[0], (uint32_t)gpu_address(code) + offset);
	ck_assert_uint_eq(rig.memory.data[1], cause << 16 | RIG_ADDRESS >> 32);
	ck_assert_uint_eq(rig.memory.data[2], trapsts);
	ck_assert_uint_eq(rig.interrupts, 1);
	ck_assert_uint_eq(rig.payload, 0x825);
	ck_assert(rig.privileged);
}

START_TEST(a_trap_returns_with_the_condition_code_restored)
{
	rig_assemble(
		"s_cmp_eq_u32 0, 0; s_trap 3; s_cselect_b32 s8, 7, 0; s_store_dword s8, s[0:1], 16; s_endpgm");
	rig_run();
	ck_assert_uint_eq(rig.interrupts, 0);

	set_trap_handler(RECORD_TRAP "s_add_u32 ttmp0, ttmp0, 4;" RESUME);
	rig.memory.data[4] = 0;
	rig_run();
	require_trap(4, 3, 0);
	ck_assert_uint_eq(rig.memory.data[4], 7);
}
END_TEST

static const char *const violations[] = {
	"v_mov_b32 v2, 0; v_mov_b32 v3, -2; v_bfrev_b32 v3, v3; flat_load_dword v1, v[2:3]",
	"s_nop 0; s_nop 0; v_mov_b32 v2, 2; global_atomic_add v2, v0, s[0:1]",
};

START_TEST(a_memory_violation_reaches_the_handler)
{
	start(violations[_i]);
	ck_assert_int_eq(rig_continue(), ISA_TRAPPED);

	set_trap_handler(RECORD_TRAP "s_bitset1_b32 ttmp12, 13;" RESUME);
	start(violations[_i]);
	ck_assert_int_eq(rig_continue(), ISA_WAITING);
	require_trap(12, 0, 0x100);
}
END_TEST

START_TEST(a_watch_point_traps_after_the_access)
{
	rig.env.debug.traps = ISA_TRAP_ON_WATCH;
	rig.env.debug.watch[2] =
		(struct isa_watch){ true, ISA_WATCH_NONREAD, DATA_PAGE(0) + 70, ~0U };
	set_trap_handler(RECORD_TRAP RESUME);
	rig_assemble(
		"s_load_dword s8, s[0:1], 68; s_store_dword s8, s[0:1], 64; s_store_dword s8, s[0:1], 68; s_endpgm");
	rig_run();
	require_trap(24, 0, 0x2000);
}
END_TEST

START_TEST(a_debugger_sees_a_wave_start_or_end)
{
	rig.env.debug.traps = _i ? ISA_TRAP_ON_WAVE_END : ISA_TRAP_ON_WAVE_START;
	set_trap_handler(RECORD_TRAP RESUME);
	rig_assemble("s_nop 0; s_endpgm");
	rig_run();
	require_trap(4 * _i, 0, 0x800000 << _i);
}
END_TEST

START_TEST(a_host_trap_interrupts_a_running_wave)
{
	set_trap_handler(RECORD_TRAP RESUME);
	start("s_nop 0; again: s_branch again");
	rig_continue();
	isa_host_trap(rig.dispatch, 4);
	ck_assert_int_eq(rig_continue(), ISA_RUNNING);
	require_trap(4, 0x104, 0);
}
END_TEST

static TCase *add_rig_case(Suite *suite, const char *name)
{
	TCase *tcase = add_case(suite, name);

	tcase_add_checked_fixture(tcase, set_up, NULL);
	return tcase;
}

Suite *test_suite(void)
{
	Suite *suite = suite_create("dispatch");
	TCase *tcase = add_rig_case(suite, "grids");

	tcase_add_loop_test(tcase, a_grid_with_partial_groups_runs_each_work_item_once, 0, 2);
	add_table_test(tcase, a_pm4_grid_follows_its_initiator, pm4_grids);
	tcase_add_test(tcase, impossible_packets_are_refused);
	tcase_add_test(tcase, scratch_must_hold_a_whole_group);

	tcase = add_rig_case(suite, "time");
	tcase_add_test(tcase, a_polling_shader_gives_up_its_time);
	tcase_add_loop_test(tcase, as_many_groups_as_fit_can_wait_for_each_other, 0, 2);
	tcase_add_test(tcase, a_barrier_does_not_wait_for_waves_that_ended);
	tcase_add_test(tcase, a_gws_semaphore_blocks_until_it_is_signalled);
	tcase_add_loop_test(tcase, the_order_of_waves_depends_only_on_the_seed, 0, 3);
	tcase_add_test(tcase, the_hosts_rounding_mode_is_neither_used_nor_lost);

	tcase = add_rig_case(suite, "faults");
	tcase_add_test(tcase, an_atomic_that_faults_in_one_lane_is_done_once_in_all);
	tcase_add_test(tcase, a_load_that_faults_keeps_its_address);
	tcase_add_test(tcase, a_page_that_was_read_can_still_refuse_a_write);
	tcase_add_test(tcase, inactive_lanes_touch_no_memory);
	tcase_add_test(tcase, code_goes_through_the_page_table);
	tcase_add_test(tcase, code_that_is_overwritten_is_decoded_again);
	tcase_add_test(tcase, a_wave_can_change_its_own_code);
	tcase_add_test(tcase, a_kernel_may_be_larger_than_the_decoded_code_that_is_kept);
	tcase_add_test(tcase, a_kernel_may_have_more_constants_than_are_kept);
	add_table_test(tcase, what_is_not_modelled_is_named, unmodelled);
	tcase_add_loop_test(tcase, random_code_cannot_harm_the_host, 0, 2);

	tcase = add_rig_case(suite, "traps");
	tcase_add_test(tcase, a_trap_returns_with_the_condition_code_restored);
	add_table_test(tcase, a_memory_violation_reaches_the_handler, violations);
	tcase_add_test(tcase, a_watch_point_traps_after_the_access);
	tcase_add_loop_test(tcase, a_debugger_sees_a_wave_start_or_end, 0, 2);
	tcase_add_test(tcase, a_host_trap_interrupts_a_running_wave);
	return suite;
}
