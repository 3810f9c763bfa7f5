// SPDX-License-Identifier: MIT
/* The links that the library adds for old drivers, which list only direct ones. */
#include "support/edit.h"

#define PCIE HSA_IOLINKTYPE_PCIEXPRESS
#define QPI  HSA_IOLINK_TYPE_QPI_1_1
#define XGMI HSA_IOLINK_TYPE_XGMI

enum {
	CPU_A,
	GPU_A,
	GPU_B,
	CPU_B,
	NODES
};

static uint32_t link_counts[NODES];

#define NODE_FILE(node, file) PATH(MACHINE_TOPOLOGY "/nodes/%u/" file, node)

static void add_link(uint32_t from, uint32_t to, HSA_IOLINKTYPE type, uint32_t weight)
{
	write_file(PATH("%s/%u/properties", NODE_FILE(from, "io_links"), link_counts[from]++),
		   PATH("type %u\nnode_from %u\nnode_to %u\nweight %u\nflags 1\n", type, from, to,
			weight));
	set_property(NODE_FILE(from, "properties"), "io_links_count",
		     PATH("%u", link_counts[from]));
}

static void join(uint32_t a, uint32_t b, HSA_IOLINKTYPE type, uint32_t weight)
{
	add_link(a, b, type, weight);
	add_link(b, a, type, weight);
}

/* Two sockets, with GPU_A on CPU_A and GPU_B on @host_b. */
static void use_old_machine(uint32_t host_b, HSA_IOLINKTYPE type, uint32_t weight)
{
	edit_machine("gfx90a-pcie-x2", "1.11");
	write_file(NODE(3, "gpu_id"), "0\n");
	write_file(NODE(3, "properties"), CPU_NODE_PROPERTIES(64));
	for (uint32_t node = 0; node < NODES; node++)
		set_property(NODE_FILE(node, "properties"), "p2p_links_count", NULL);

	join(CPU_A, CPU_B, type, weight);
	join(GPU_A, CPU_A, PCIE, 20);
	join(GPU_B, host_b, PCIE, 15);
}

/* Lists a node's links as "TO:TYPE:WEIGHT ". */
static const char *links_of(uint32_t node)
{
	static char text[128];
	uint32_t count = node_properties(node).NumIOLinks;
	HsaIoLinkProperties links[NODES - 1];
	char *end = text;

	ck_assert_uint_le(count, ARRAY_SIZE(links));
	assert_ok(hsaKmtGetNodeIoLinkProperties(node, count, links));
	*end = '\0';
	for (const HsaIoLinkProperties *link = links; link < links + count; link++) {
		ck_assert_uint_eq(link->NodeFrom, node);
		end += sprintf(end, "%u:%s:%u ", link->NodeTo,
			       link->IoLinkType == PCIE	 ? "pcie"
			       : link->IoLinkType == QPI ? "qpi"
							 : "xgmi",
			       link->Weight);
	}
	return text;
}

START_TEST(paths_through_cpus_sum_their_weights)
{
	use_old_machine(CPU_B, XGMI, 32);
	open_and_acquire();
	ck_assert_str_eq(links_of(CPU_A), "3:xgmi:32 1:pcie:20 2:xgmi:47 ");
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 2:xgmi:67 3:xgmi:52 ");
	ck_assert_str_eq(links_of(GPU_B), "3:pcie:15 0:xgmi:47 1:xgmi:67 ");
}
END_TEST

START_TEST(gpus_of_one_socket_meet_over_pcie)
{
	use_old_machine(CPU_A, QPI, 21);
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 2:pcie:35 3:qpi:41 ");
}
END_TEST

START_TEST(qpi_between_sockets_parts_the_gpus)
{
	use_old_machine(CPU_B, QPI, 20 + _i);
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A),
			 _i ? "0:pcie:20 3:qpi:41 " : "0:pcie:20 2:qpi:55 3:qpi:40 ");
}
END_TEST

START_TEST(nothing_is_added_within_a_hive)
{
	use_old_machine(CPU_A, XGMI, 32);
	set_property(NODE(1, "properties"), "hive_id", "7");
	set_property(NODE(2, "properties"), "hive_id", "7");
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 3:xgmi:52 ");
}
END_TEST

START_TEST(nothing_is_added_towards_private_vram)
{
	use_old_machine(CPU_B, XGMI, 32);
	set_property(NODE(2, "mem_banks/0/properties"), "heap_type", "2");
	open_and_acquire();
	ck_assert_str_eq(links_of(CPU_A), "3:xgmi:32 1:pcie:20 ");
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 3:xgmi:52 ");
	ck_assert_str_eq(links_of(GPU_B), "3:pcie:15 0:xgmi:47 1:xgmi:67 ");
}
END_TEST

START_TEST(nothing_is_added_beside_a_direct_link)
{
	use_old_machine(CPU_A, XGMI, 32);
	join(GPU_A, GPU_B, XGMI, 15);
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 2:xgmi:15 3:xgmi:52 ");
}
END_TEST

START_TEST(nothing_is_added_for_a_newer_driver)
{
	use_old_machine(CPU_B, XGMI, 32);
	set_property(NODE(0, "properties"), "p2p_links_count", "0");
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 ");
}
END_TEST

START_TEST(a_weight_that_overflows_makes_no_path)
{
	use_old_machine(CPU_B, XGMI, UINT32_MAX);
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 ");
}
END_TEST

START_TEST(links_never_outnumber_the_other_nodes)
{
	use_old_machine(CPU_A, XGMI, 32);
	add_link(GPU_A, 9, PCIE, 1);
	add_link(GPU_A, UINT32_MAX, PCIE, 1);
	for (int i = 0; i < 200; i++)
		add_link(GPU_A, GPU_B, XGMI, 15);
	open_and_acquire();
	ck_assert_str_eq(links_of(GPU_A), "0:pcie:20 2:xgmi:15 2:xgmi:15 ");
}
END_TEST

START_TEST(paths_use_the_new_numbers)
{
	use_old_machine(CPU_B, XGMI, 32);
	sim_deny_open("/dev/dri/renderD128", ENOENT);
	ck_assert_uint_eq(open_and_acquire(), 3);
	ck_assert_str_eq(links_of(0), "2:xgmi:32 1:xgmi:47 ");
	ck_assert_str_eq(links_of(1), "2:pcie:15 0:xgmi:47 ");
}
END_TEST

START_TEST(the_drivers_own_peer_links_follow_the_direct_ones)
{
	start("gfx90a-pcie-x2", "dkms");
	ck_assert_str_eq(links_of(2), "0:pcie:20 1:pcie:40 ");
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("topology_links");
	TCase *tcase = add_case(suite, "links");

	tcase_add_test(tcase, paths_through_cpus_sum_their_weights);
	tcase_add_test(tcase, gpus_of_one_socket_meet_over_pcie);
	tcase_add_loop_test(tcase, qpi_between_sockets_parts_the_gpus, 0, 2);
	tcase_add_test(tcase, nothing_is_added_within_a_hive);
	tcase_add_test(tcase, nothing_is_added_towards_private_vram);
	tcase_add_test(tcase, nothing_is_added_beside_a_direct_link);
	tcase_add_test(tcase, nothing_is_added_for_a_newer_driver);
	tcase_add_test(tcase, a_weight_that_overflows_makes_no_path);
	tcase_add_test(tcase, links_never_outnumber_the_other_nodes);
	tcase_add_test(tcase, paths_use_the_new_numbers);
	tcase_add_test(tcase, the_drivers_own_peer_links_follow_the_direct_ones);
	return suite;
}
