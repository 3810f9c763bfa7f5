#!/usr/bin/env bash
# hsakmt topology, in its three forms.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

has_line() {
	tr -s ' ' <out | grep -qxF -- "$1" || fail "no line is '$1'"
}

test_table() {
	exits 0 on gfx90a-x2 "$HSAKMT" topology
	has_line "0 Simulated 2-Core Processor CPU 4 CPUs"
	has_line "2 AMD Instinct MI210 gfx90a 8 CUs 0000:23:00.0 renderD129 1"
	has_line "1-2 public VRAM 2 GiB 4096 bits 1600 MHz"
	has_line "0 L1 data 32 KiB 2"
	has_line " L2 data 8 MiB 1"
	has_line "from 1 PCIe 20 . XGMI 15"
	exits 0 on fiji "$HSAKMT" topology
	has_line "from 0 . -"
}

test_json() {
	exits 0 on gfx90a-x2 env HSA_OVERRIDE_GFX_VERSION_2=9.0.8 "$HSAKMT" topology --json
	query '[.format, .driver, .nodes[].cpus]' '[1,"1.17",4,0,0]'
	query '[.nodes[].gpu.override]' '[null,null,"gfx908"]'
	query '.nodes[1] | [.gpu.compute_units, .gpu.hive_id, .memory[].bytes]' \
		'[8,"8b1e5a7c40d2f693",2147483648]'
	query '.nodes[1].links | map([.to, .type, .weight])' '[[0,"PCIe",20],[2,"XGMI",15]]'
	query '[.nodes[].caches[-1].bytes]' '[33554432,8388608,8388608]'
}

# Prints how many boxes and edges Graphviz lays out.
drawn() {
	dot -Tplain out | awk '{ count[$1]++ } END { print count["node"] + 0, count["edge"] + 0 }'
}

test_dot() {
	exits 0 on gfx90a-x2 "$HSAKMT" topology --dot
	same "$(drawn)" "3 3"
	exits 0 on gfx90a-pcie-x2 "$HSAKMT" topology --dot
	same "$(drawn)" "3 2"
	lacks out Hive
	exits 0 "$HSAKMT" sim --machine raven --driver 1.11 "$HSAKMT" topology --dot
	same "$(drawn)" "1 0"
}

test_sixty_four_gpu_nodes() {
	# shellcheck disable=SC2016
	exits 0 on mi300x-cpx sh -c '"$0" topology --dot && "$0" topology >table' "$HSAKMT"
	same "$(drawn)" "10 9"
	has out "nodes 58-65: 8 partitions, each gfx942" "every pair is linked by XGMI"
	has table "from 65" ": XGMI 13" ": PCIe 52"
	[ "$(wc -L <table)" -le 140 ] || fail "the table is too wide"
}

test_names_stay_text() {
	editable gfx90a machine
	sed -i 's/Simulated.*/A "b" \\N \x1b];/' machine/proc/cpuinfo
	exits 0 on machine "$HSAKMT" topology --json
	same "$(jq -r '.nodes[0].name' out)" 'A "b" \N ?];'
	exits 0 on machine "$HSAKMT" topology --dot
	dot -Tsvg out >picture
	has picture 'A &quot;b&quot; \N ?];'
}

test_without_a_driver() {
	editable cpu machine
	rm machine/dev/kfd
	exits 1 on machine "$HSAKMT" topology --json
	same "$(cat out)" ""
	has err "hsakmt doctor"
}

run_tests
