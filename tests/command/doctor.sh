#!/usr/bin/env bash
# hsakmt doctor: each cause is named, and no other.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# diagnoses STATUS CAUSES MACHINE [VARIABLE=VALUE...]: leaves the text form in out.
diagnoses() {
	exits "$1" on "$3" env "${@:4}" "$HSAKMT" doctor --json
	# shellcheck disable=SC2016
	query '[([.findings[].cause // empty] | unique | join(" ")), ([.working_gpus, 1] | min),
		all(.findings[]; (.severity == "warning" or .severity == "error") as $problem |
			$problem == (.cause != null) and $problem == (.remedy != null))]' \
		"[\"$2\",$((1 - $1)),true]"
	same "$(cat err)" ""
	exits "$1" on "$3" env "${@:4}" "$HSAKMT" doctor
	same "$(sed -n 's/.* \[\([a-z-]*\)\]$/\1/p' out | sort -u | xargs)" "$2"
}

test_every_family_copies_and_signals() {
	local machine
	for machine in kaveri carrizo tonga fiji gfx900 raven gfx90a gfx950 gfx1100 gfx1151 gfx1201; do
		exits 0 on "$machine" "$HSAKMT" doctor --json
		query '[.working_gpus, .findings[].cause // empty]' '[1]'
		same "$(cat err)" ""
	done
	for machine in kaveri carrizo raven; do
		exits 0 "$HSAKMT" sim --machine "$machine" --driver 1.11 "$HSAKMT" doctor
	done
}

test_checks_come_in_order() {
	diagnoses 0 "" gfx90a-x2
	same "$(awk '/^ok/ { print $2 }' out | uniq | xargs)" \
		"driver kfd render-nodes container version gpus environment runtime queues"
	has out "node 1 copied" "node 2 copied" "2 GPUs work."
}

test_no_driver() {
	editable cpu machine
	rm machine/dev/kfd
	diagnoses 1 no-device machine
	has out "--device /dev/kfd"
	rm -r machine/sys/devices/virtual
	diagnoses 1 no-compute-driver machine
	rm -r machine/sys/module
	diagnoses 1 no-driver machine
	has out "modprobe amdgpu" "No GPU works."
}

test_no_gpu() {
	diagnoses 1 no-gpu cpu
}

test_no_permission() {
	editable gfx90a-x2 machine
	echo "open 13 /dev/kfd" >machine/denials
	diagnoses 1 no-permission machine
	has out "/dev/kfd: Permission denied" "a security module must refuse"
	echo "open 13 /dev/dri/renderD128" >machine/denials
	diagnoses 0 no-permission machine
	has out "renderD128: Permission denied" "renderD129 opens" "1 GPU works."
	echo "open 13 /dev/dri/renderD129" >>machine/denials
	diagnoses 1 no-permission machine
}

test_sudo_proves_no_permission() {
	diagnoses 0 "" gfx90a SUDO_USER=someone
	has out "under sudo, which says nothing of someone's permissions"
}

test_hidden_gpu() {
	editable gfx90a-x2 machine
	echo "hide 128" >machine/denials
	diagnoses 0 hidden-gpu machine
	echo "hide 129" >>machine/denials
	diagnoses 1 hidden-gpu machine
	has out "--device /dev/dri"
}

test_no_render_node() {
	editable gfx90a machine
	rm machine/dev/dri/renderD128
	diagnoses 1 no-render-node machine
	has out "--device /dev/dri"
}

test_overrides() {
	diagnoses 1 bad-override gfx1100 HSA_OVERRIDE_GFX_VERSION=eleven
	has out HSA_OVERRIDE_GFX_VERSION
	diagnoses 0 ignored-override gfx900 HSA_OVERRIDE_GFX_VERSION=10.3.0
	diagnoses 0 ignored-override gfx900 HSA_OVERRIDE_GFX_VERSION_0=9.0.0
	diagnoses 0 "" gfx1151 HSA_OVERRIDE_GFX_VERSION_1=$' gfx1100\r'
	has out "a gfx1151, pass for a gfx1100"
	diagnoses 0 "" gfx1151 HSA_OVERRIDE_GFX_VERSION=
}

test_unknown_gpu() {
	editable gfx90a machine
	set_property machine 1 device_id 4660
	set_property machine 1 gfx_target_version 0
	diagnoses 1 unknown-gpu machine
	has out 0x1234 HSA_OVERRIDE_GFX_VERSION
}

test_old_driver() {
	editable gfx90a machine 1.11
	diagnoses 0 old-driver machine
	has out "1.11 lacks dma-buf export"
}

# broken_call CODE: runs the doctor with some functions of the library replaced.
broken_call() {
	printf '#include <string.h>\n%s\n' "$1" | "$CC" -shared -fPIC -xc - -o broken.so
	# shellcheck disable=SC2016
	exits 1 on gfx90a sh -c 'LD_PRELOAD=./broken.so:$LD_PRELOAD exec "$0" doctor --json' "$HSAKMT"
	query '[.gpus, .working_gpus, .findings[].cause // empty]' '[1,0,"gpu-failed"]'
}

test_a_gpu_that_fails() {
	broken_call 'int hsaKmtAllocMemory() { return 6; }'
	has out "cannot allocate system memory: out of memory"
	broken_call 'int hsaKmtCreateQueue() { return 1; }'
	has out "cannot create a queue"
	broken_call 'int hsaKmtWaitOnMultipleEvents() { return 31; }'
	has out "timed out"
	broken_call 'long idle; int hsaKmtWaitOnMultipleEvents() { return 0; }
		int hsaKmtCreateQueue(int node, int type, int share, int priority, void *ring, long size,
			void *event, long **queue) { queue[1] = queue[2] = &idle; return 0; }'
	has out "its copy differs"
}

test_misspelt_variables() {
	local name
	for name in HSA_OVERIDE_GFX_VERSION hsa_override_gfx_version HAS_OVERRIDE_GFX_VERSION \
		HSA_OVERRIDE_GTX_VERSION HSA_OVERRIDE_GFX_VERSION1; do
		diagnoses 0 misspelt-variable gfx90a "$name=9.0.10"
		has out "export HSA_OVERRIDE_GFX_VERSION=\"\$$name\"; unset $name"
	done
	diagnoses 0 misspelt-variable gfx90a HSA_OVERIDE_GFX_VERSION_1=9.0.10 ROCM_VISIBLE_DEVICES=0
	has out "export HSA_OVERRIDE_GFX_VERSION_1=" "export ROCR_VISIBLE_DEVICES="
	diagnoses 0 misspelt-variable gfx90a "HSA_XNACK =1"
	has out "rename it to HSA_XNACK"
	diagnoses 0 "" gfx90a RSA_PATH=x CUDA_VISIBLE_DEVICES=0 HSA_XNACK=1 HSA_SOMETHING_NEW=secret
	has out "HSA_SOMETHING_NEW means nothing"
	lacks out secret
}

test_the_librarys_variables_are_known() {
	local names
	mapfile -t names < <(readelf -p .rodata "$LIBRARY" | grep -oP ' \KHSA(KMT)?_[A-Z_]*[A-Z]$' |
		grep -v HSAKMT_STATUS)
	[ "${#names[@]}" -ge 12 ] || fail "the library has only ${names[*]}"
	diagnoses 0 "" gfx90a "${names[@]/%/=}"
	has out "no variable is misspelt or harmful"
}

test_harmful_and_unreadable_variables() {
	diagnoses 0 harmful-variable gfx90a ROCR_VISIBLE_DEVICES= HSA_DISABLE_CACHE=" Yes"
	has out "unset ROCR_VISIBLE_DEVICES" "unset HSA_DISABLE_CACHE"
	diagnoses 0 "" gfx90a ROCR_VISIBLE_DEVICES=0 HSA_DISABLE_CACHE=$'OFF\r' HSA_ENABLE_SDMA=1
	diagnoses 0 bad-variable gfx90a HSA_USE_SVM=maybe
}

test_text_stays_text() {
	diagnoses 0 "" gfx90a HSA_CU_MASK=$'"\\\e[2J\xff é'
	has out 'HSA_CU_MASK="\?[2J? é limits'
}

run_tests
