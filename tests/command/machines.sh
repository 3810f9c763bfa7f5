#!/usr/bin/env bash
# The built-in machines, and the hosts that are made up for bare topologies.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

property() {
	"$HSAKMT" sim --machine "$1" --driver "$2" -- sed -n "s/^$4 //p" "/$topology/nodes/$3/properties"
}

test_save_areas_are_those_of_real_kernels() {
	same "$(property gfx950 1.17 1 cwsr_size)" 22687744
	same "$(property gfx1151 1.17 1 cwsr_size)" 19185664
	same "$(property gfx1201 dkms 1 cwsr_size)" 30699520
	same "$(property gfx1201 dkms 1 ctl_stack_size)" 28672
	# By the formula of Linux 7.2: 32 CUs of 896 KiB, and 12 bytes for each of their 2,048 waves.
	same "$(property gfx1250 1.23 1 ctl_stack_size)" 28672
	same "$(property gfx1250 1.23 1 cwsr_size)" $((32 * 896 * 1024 + 28672))
}

test_each_driver_shows_its_own_properties() {
	same "$(property gfx90a 1.11 1 cwsr_size)$(property gfx90a 1.11 1 num_xcc)" ""
	same "$(property gfx90a 1.17 1 capability2)" ""
	same "$(property gfx90a dkms 1 capability2)" 0
	same "$(property gfx942 1.23 1 capability2)" 1
	same "$(property gfx1250 1.23 1 capability2)" 3
	same "$(($(property gfx90a 1.17 1 capability) >> 31))" 0
	same "$(($(property gfx90a 1.23 1 capability) >> 31))" 1
	same "$(property carrizo 1.11 0 simd_count)" 32
	same "$(property carrizo 1.17 0 simd_count)" 0
}

test_partitions_have_their_own_serial_numbers_from_linux_7_2() {
	exits 0 "$HSAKMT" sim --machine mi300x-cpx --driver 1.23 "$HSAKMT" topology --json
	query '[.nodes[].gpu.unique_id // empty] | unique | length' 64
}

test_a_bare_tree_gets_a_host() {
	bare_tree
	sed -i 's/^cpu_cores_count .*/cpu_cores_count 7/' "bare tree/nodes/0/properties"
	exits 0 on "bare tree/" "$HSAKMT" topology --json
	query '[.nodes[] | .cpus, .gpu.target]' '[7,null,0,"gfx90a",0,"gfx90a"]'
	query '.nodes[0].caches | map(.count)' '[7,7,7,1]'
	same "$(on "bare tree" grep -c ^processor /proc/cpuinfo)" 7
	exits 0 on "bare tree" "$HSAKMT" doctor
}

test_a_tree_from_an_old_kernel() {
	editable gfx900 whole 1.11
	sed -i '/^gfx_target_version/d; /^num_/d; /^p2p/d' "whole/$topology"/nodes/*/properties
	exits 0 on "whole/$topology" "$HSAKMT" capture capture
	lacks "capture/$topology" num_sdma
	exits 0 on capture "$HSAKMT" doctor
}

test_an_apu_that_shares_the_cpus_node() {
	local apu
	for apu in kaveri carrizo raven; do
		editable "$apu" "$apu" 1.11
		exits 0 on "$apu/$topology" "$HSAKMT" doctor
		sed -i '/^gfx_target_version/d' "$apu/$topology/nodes/0/properties"
		exits 0 on "$apu/$topology" "$HSAKMT" doctor
	done
	# A Picasso, which no built-in machine has.
	set_property raven 0 device_id $((0x15d8))
	exits 0 on "raven/$topology" "$HSAKMT" doctor
	has out gfx902
}

test_an_apu_offers_more_than_half_of_the_memory() {
	editable gfx1151 whole
	sed -i "s/^size_in_bytes .*/size_in_bytes $((125 << 30))/" "whole/$topology/nodes/0/mem_banks/0/properties"
	sed -i "s/^size_in_bytes .*/size_in_bytes $((110 << 30))/" "whole/$topology/nodes/1/mem_banks/0/properties"
	"$CC" -xc - -xnone "$LIBRARY" -I "$(dirname "$0")/../../include" <<-'END'
		#include <hsakmt/hsakmt.h>
		#include <stdlib.h>
		int main(int argc, char **argv)
		{
			const HsaMemFlags flags = { .ui32 = { .NonPaged = 1 } };
			HsaSystemProperties system;
			void *memory;

			return hsaKmtOpenKFD() || hsaKmtAcquireSystemProperties(&system) ||
			       hsaKmtAllocMemory(1, strtoull(argv[1], NULL, 10) << 30, flags, &memory);
		}
	END
	exits 0 on "whole/$topology" ./a.out 72
	exits 1 on "whole/$topology" ./a.out 120
}

test_new_gpus_get_their_family() {
	local gpu
	editable gfx1151 whole 1.23
	for gpu in 110503:150 110504:150 110700:154 110701:154 120001:152; do
		set_property whole 1 gfx_target_version "${gpu%:*}"
		on "whole/$topology" sh -c "cat \"\$HSAKMT_SIM_ROOT/dev/dri/renderD128\"" >identity
		has identity "family ${gpu#*:}"
	done
}

run_tests
