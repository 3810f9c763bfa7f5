#!/usr/bin/env bash
# hsakmt doctor: each cause is named, and no other.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# diagnoses STATUS CAUSES MACHINE [VARIABLE=VALUE...]: leaves the text form in out.
diagnoses() {
	exits "$1" on "$3" env "${@:4}" "$HSAKMT" doctor --json --no-runtimes
	# shellcheck disable=SC2016
	query '[([.findings[].cause // empty] | unique | join(" ")), ([.working_gpus, 1] | min),
		all(.findings[]; (.severity == "warning" or .severity == "error") as $problem |
			$problem == (.cause != null) and $problem == (.remedy != null))]' \
		"[\"$2\",$((1 - $1)),true]"
	same "$(cat err)" ""
	exits "$1" on "$3" env "${@:4}" "$HSAKMT" doctor --no-runtimes
	same "$(sed -n 's/.* \[\([a-z-]*\)\]$/\1/p' out | sort -u | xargs)" "$2"
}

test_every_family_copies_and_signals() {
	local machine
	for machine in kaveri carrizo tonga fiji gfx900 raven gfx90a gfx942 gfx950 gfx1100 gfx1151 \
		gfx1201 gfx1250; do
		exits 0 on "$machine" "$HSAKMT" doctor --json --no-runtimes
		query '[.working_gpus, .findings[].cause // empty]' '[1]'
		same "$(cat err)" ""
	done
	for machine in kaveri carrizo raven; do
		exits 0 "$HSAKMT" sim --machine "$machine" --driver 1.11 "$HSAKMT" doctor --no-runtimes
	done
}

test_a_kernel_runs_where_it_can() {
	local machine
	for machine in gfx900 gfx90a gfx942 gfx1100 gfx1151; do
		diagnoses 0 "" "$machine"
		has out "node 1 ran a kernel"
	done
	diagnoses 0 "" gfx1201
	has out "no kernel, as this command has none"
	editable gfx900 vega20
	set_property vega20 1 gfx_target_version 90006
	set_property vega20 1 device_id 26287
	diagnoses 0 "" vega20
	has out "no kernel, as the simulator lacks"
}

test_checks_come_in_order() {
	diagnoses 0 "" gfx90a-x2
	same "$(awk '/^ok/ { print $2 }' out | uniq | xargs)" \
		"driver kfd render-nodes container version gpus environment runtime queues sharing"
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

test_wsl() {
	editable cpu machine
	rm -r machine/{dev/kfd,sys/devices/virtual,sys/module}
	touch machine/dev/dxg
	exits 0 on machine "$HSAKMT" capture capture
	diagnoses 1 wsl capture
	lacks out modprobe
}

test_a_device_that_cannot_be_mapped() {
	editable gfx90a-x2 machine
	echo "mmap EACCES /dev/kfd" >machine/denials
	exits 0 on machine "$HSAKMT" capture capture
	diagnoses 1 security-module capture
	has out "forbids mmap of it: Permission denied" container_use_devices
	echo "mmap EACCES /dev/dri/renderD129" >machine/denials
	diagnoses 0 security-module machine
	has out "Working GPUs: 1 of 2."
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

test_the_remedy_follows_the_devices_mode() {
	echo 'int geteuid(void) { return 4321; }' | "$CC" -shared -fPIC -xc - -o stranger.so
	editable gfx90a machine
	echo "open 13 /dev/kfd" >machine/denials
	# shellcheck disable=SC2016
	exits 1 on machine sh -c 'chmod 600 "$HSAKMT_SIM_ROOT/dev/kfd"
		LD_PRELOAD=./stranger.so:$LD_PRELOAD exec "$0" doctor' "$HSAKMT"
	has out "sudo chmod g+rw /dev/kfd"
}

test_a_locked_driver() {
	editable gfx90a machine
	echo "open 22 /dev/kfd" >machine/denials
	diagnoses 1 driver-failed machine
	has out "modprobe -r amdgpu" reboot
}

test_too_few_descriptors() {
	# shellcheck disable=SC2016
	local limited=(bash -c 'ulimit -S -n 12; exec "$0" "$@" 2>/dev/null')
	diagnoses 1 low-limit mi300x-x8 "${limited[@]}"
	has out "only 12 open file descriptors" "try: ulimit -S -n "
	limited[2]=${limited[2]/-S/}
	diagnoses 1 low-limit mi300x-x8 "${limited[@]}"
	has out "raise the hard limit"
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
	has out "wrong data after a copy"
}

test_sharing() {
	diagnoses 0 "" gfx90a
	has out "reached a second process, as a dma-buf"
	lacks out HSA_ENABLE_IPC_MODE_LEGACY
	diagnoses 0 "" gfx90a HSA_ENABLE_IPC_MODE_LEGACY=0
	has out "use its own socket"
	diagnoses 0 "" gfx90a HSA_ENABLE_IPC_MODE_LEGACY=off
	has out "but 0 for 1"

	editable gfx90a out-of-tree dkms
	diagnoses 0 "" out-of-tree
	has out "by the driver's IPC handle"
	editable gfx90a old 1.11
	diagnoses 0 old-driver old HSA_ENABLE_IPC_MODE_LEGACY=0
	has out "processes cannot share GPU memory" "has no effect"
}

test_sharing_in_a_sandbox_without_sockets() {
	printf '#include <errno.h>\nint connect() { errno = EPERM; return -1; }\n' |
		"$CC" -shared -fPIC -xc - -o broken.so
	# shellcheck disable=SC2016
	exits 0 on gfx90a sh -c 'LD_PRELOAD=$LD_PRELOAD:./broken.so exec "$0" doctor --no-runtimes' "$HSAKMT"
	has out "does not reach a second process" "[sharing-failed]"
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

test_switches_are_read_as_their_readers_do() {
	diagnoses 0 "" gfx90a HSA_ZFB=0x0 HSA_DISABLE_CACHE=00 HSA_CHECK_USERPTR="'no'"
	diagnoses 0 harmful-variable gfx90a HSA_ZFB=0x1
	diagnoses 0 bad-variable gfx90a HSA_ZFB=maybe
	diagnoses 0 harmful-variable gfx90a HSA_ENABLE_SDMA=0
	diagnoses 0 bad-variable gfx90a HSA_ENABLE_SDMA=false 'HSA_XNACK="1"'
	has out "HSA_ENABLE_SDMA=false is ignored" 'HSA_XNACK="1" is ignored'
}

test_masks() {
	diagnoses 0 harmful-variable gfx90a-x2 CUDA_VISIBLE_DEVICES=-1
	has out "unset CUDA_VISIBLE_DEVICES" "programs will find none"
	diagnoses 0 harmful-variable gfx90a-x2 ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=1
	has out "limits ROCr to node 2" "HIP renumbers" "unset HIP_VISIBLE_DEVICES"
	diagnoses 0 harmful-variable gfx90a-x2 HIP_VISIBLE_DEVICES= CUDA_VISIBLE_DEVICES=0
	diagnoses 0 "" gfx90a-x2 HIP_VISIBLE_DEVICES=GPU-c47d19e2a6035b11 CUDA_VISIBLE_DEVICES=-1
	has out "limits HIP to node 2"
	diagnoses 0 "" gfx90a-x2 "HIP_VISIBLE_DEVICES=0, 1"
	has out "limits HIP to node 1; the list ends where ' 1'"
}

# with_runtimes CAUSES HIP ROCR MACHINE [VARIABLE=VALUE...]: HIP and ROCR are C that counts GPUs.
with_runtimes() {
	"$CC" -shared -fPIC -xc - -o libamdhip64.so <<-END
		#include <stdio.h>
		#include <stdlib.h>
		int hipGetDeviceCount(int *count) { *count = ($2); return 0; }
		static int gpus;
		int hsa_init(void) { gpus = ($3); return gpus < 0; }
		int hsa_agent_get_info(long agent, int what, int *type) { *type = 1; return 0; }
		int hsa_iterate_agents(int (*visit)(long, void *), void *data) { return gpus && visit(1, data); }
	END
	cp libamdhip64.so libhsa-runtime64.so.1
	exits 0 on "$4" env LD_LIBRARY_PATH="$PWD" "${@:5}" "$HSAKMT" doctor --json
	query '[.findings[] | select(.check == "programs") | .cause // empty] | join(" ")' "\"$1\""
}

test_the_installed_runtimes_have_the_last_word() {
	with_runtimes "" 1 1 gfx90a HIP_VISIBLE_DEVICES=
	query .visible_gpus 1
	with_runtimes "" 1 1 gfx90a-x2
	has out "finds only 1 of 2 GPUs"
	with_runtimes harmful-variable '!getenv("ROC_ODD")' 1 gfx90a ROC_ODD=1 ROC_FINE=1
	has out '"unset ROC_ODD"'
	with_runtimes unsupported-gpu 0 0 gfx1201
	has out "ROCr does not support gfx1201"
	with_runtimes unsupported-gpu '!puts("Unsupported HSA device")' 1 gfx1151
	has out "HIP does not support gfx1151"
	with_runtimes unsupported-gpu 0 '-!!puts("a deprecated doorbell type")' fiji
	has out "a container without /dev/dri/renderD128"
	with_runtimes runtime-failed 'fputs("first\nlast words\n", stderr), abort(), 0' 1 gfx90a
	has out "Aborted: last words"
	query .visible_gpus 0
	with_runtimes low-limit 0 -1 gfx90a prlimit --as=$((1 << 40))
	has out "ulimit -v allows only 1073741824 KiB"
}

test_an_override_that_is_needed_is_not_blamed() {
	editable gfx1100 machine
	set_property machine 1 gfx_target_version 100306
	set_property machine 1 device_id $((0x164e))
	local knows='!!getenv("HSA_OVERRIDE_GFX_VERSION")'
	with_runtimes unsupported-gpu "$knows" "$knows" machine
	has out "export HSA_OVERRIDE_GFX_VERSION=10.3.0"
	with_runtimes harmful-variable "$knows"' && !getenv("GPU_ODD")' "$knows" machine \
		HSA_OVERRIDE_GFX_VERSION=10.3.0 GPU_ODD=1
	has out '"unset GPU_ODD"'
}

test_text_stays_text() {
	diagnoses 0 "" gfx90a HSA_CU_MASK=$'"\\\e[2J\xff é'
	has out 'HSA_CU_MASK="\?[2J? é limits'
}

run_tests
