#!/usr/bin/env bash
# The doctor against a real HIP program, on seeded mixes of machines, denials and variables.
# SEEDS chooses the mixes: SEEDS="$(seq 1000)" makes a long run, and SEEDS=17 repeats one.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# shellcheck source=tests/command/administrator.sh
. "$(dirname "$0")/administrator.sh"

seeds=${SEEDS:-$(seq 24)}

build_program() {
	"$CC" -D__HIP_PLATFORM_AMD__ -xc - -lamdhip64 -o program <<-'END'
		#include <hip/hip_runtime_api.h>
		#include <hip/hip_version.h>
		#include <stdio.h>
		int main(int argc, char **argv)
		{
			int count;

			if (argc > 1)
				return HIP_VERSION_MAJOR < 7;
			if (hipGetDeviceCount(&count))
				count = 0;
			printf("\nfound %d\n", count);
		}
	END
}

# Bash's own generator differs between its versions.
sow() {
	state=$(($1 * 2654435761 % (1 << 31)))
	echo "seed $1" >mix
}

# pick WORD...: sets picked.
pick() {
	state=$(((state * 1103515245 + 12345) % (1 << 31)))
	picked=${*:1+(state >> 12) % $#:1}
}

# one_in N
one_in() {
	# shellcheck disable=SC2046
	pick $(seq "$1")
	[ "$picked" = 1 ]
}

# maybe_set ODDS NAME VALUE...
maybe_set() {
	one_in "$1" || return 0
	pick "${@:3}"
	printf 'export %s=%q\n' "$2" "$picked" >>settings
}

# within COMMAND...: runs it on the machine and this library, with the settings and the remedies so far.
within() {
	log_in bash -c 'ulimit -c 0; . ./settings; exec "$@"' - "$HSAKMT" run -- "$@"
}

hip_count() {
	local count
	count=$({ within ./program || true; } 2>/dev/null | sed -n 's/^found //p')
	echo "${count:-0}"
}

give_up() {
	tail -v mix settings devices groups "$machine/denials" >&2 || true
	fail "$*"
}

build_machines() {
	local name
	for name in gfx90a gfx90a-x2 gfx900 gfx1201 cpu; do
		editable "$name" "./$name"
	done
	editable gfx90a-x2 linux-7.2 1.23
	# No ROCm knows its first GPU.
	cp -R gfx90a-x2 mixed
	set_property mixed 1 gfx_target_version 90909
	set_property mixed 1 device_id 4660
}

numbers=(0 1 "0,1" "1,0" "0,0,1" "1," "0,7" "7,0" 2 -1 " 0" "0, 1" 01 0x1 '"0"' "'0'" '""' ",0" "0,,1" all)
special=("" " " GPU-c47d19e2a6035b11 GPU-C47D19E2A6035B10 GPU-c4 "GPU-c47d19e2a6035b10,1" GPU-XX)

mix() {
	local node
	pick gfx90a gfx90a-x2 gfx90a-x2 gfx90a-x2 linux-7.2 linux-7.2 mixed gfx900 gfx1201 cpu
	machine=./$picked
	echo "$machine" >>mix
	: >settings
	reinstall
	if one_in 8; then
		pick "open 13" "open 1" "open 2" "open 22"
		echo "$picked /dev/kfd" >>"$machine/denials"
	fi
	for node in "$machine"/dev/dri/renderD*; do
		if [ -e "$node" ] && one_in 5; then
			pick "hide ${node##*D}" "open "{13,1,2}" ${node#"$machine"}"
			echo "$picked" >>"$machine/denials"
		fi
	done
	for node in "$machine"/dev/kfd "$machine"/dev/dri/renderD*; do
		if [ -e "$node" ] && one_in 6; then
			pick "0 600" "0 660" "44 660" "44 640" "4242 660" "4242 600"
			# shellcheck disable=SC2086
			restrict "${node#"$machine"}" $picked
		fi
	done
	maybe_set 4 ROCR_VISIBLE_DEVICES "${numbers[@]}" "${special[@]}"
	maybe_set 4 HIP_VISIBLE_DEVICES "${numbers[@]}" "${special[@]}"
	maybe_set 4 CUDA_VISIBLE_DEVICES "${numbers[@]}" "${special[@]}"
	maybe_set 6 HSA_OVERRIDE_GFX_VERSION 9.0.10 9.0.0 9.9.9 10.3.0 gfx90a eleven ""
	maybe_set 12 GPU_ENABLE_PAL 0 1
	maybe_set 12 GPU_DEVICE_ORDINAL 0 7
	maybe_set 12 ROC_GLOBAL_CU_MASK 0x0 0xffffffff
	maybe_set 12 HSA_XNACK 0 1
	maybe_set 20 HSA_MODEL_TOPOLOGY /absent ""
	if one_in 10; then
		pick 7 9 11 13 16
		echo "ulimit -S -n $picked" >>settings
	fi
}

beyond_help() {
	case $machine:$(jq -r '[.findings[].cause // empty] | join(" ")' out) in
	./cpu:*no-gpu* | ./gfx1201:*unsupported-gpu*) ;;
	*) return 1 ;;
	esac
}

# A doctor that is content has no error, and no warning about what programs find.
alarmed='any(.findings[]; .severity == "error" or (.check == "programs" and .severity == "warning"))'

treat() {
	local count message remedy
	# One cause can hide another, so a cure may take several visits.
	for _ in $(seq 8); do
		count=$(hip_count)
		within "$HSAKMT" doctor --json >out 2>err || true
		[ "$(jq -c "[.visible_gpus, $alarmed]" out)" = "[$count,$([ "$count" = 0 ] && echo true || echo false)]" ] ||
			give_up "HIP finds $count GPUs, and the doctor disagrees"
		if [ "$count" != 0 ] || beyond_help; then
			return
		fi
		cured=$((cured + 1))
		while IFS=$'\t' read -r message remedy; do
			follow "$message" "$remedy"
		done < <(jq -r '.findings[] | select(.cause) | [.message, .remedy] | join("\t")' out)
	done
	give_up "the remedies do not help"
}

test_a_cause_is_named_exactly_when_hip_finds_no_gpu_and_its_remedy_works() {
	local seed cured=0
	build_program
	build_machines
	for seed in $seeds; do
		sow "$seed"
		mix
		treat
	done
	echo "$(wc -w <<<"$seeds") mixes took $cured rounds of remedies"
	[ -n "${SEEDS:-}" ] || [ "$cured" -ge 8 ] || fail "the mixes are too healthy to show much"
}

# Mixes seldom bring every kind, so each comes alone too.
test_each_remedy_for_a_device_works() {
	local machine=./gfx90a trouble cured=0
	build_program
	editable gfx90a "$machine"
	for trouble in "open "{1,2,13,22}" /dev/kfd" "open "{1,2,13}" /dev/dri/renderD128" "hide 128" \
		"/dev/kfd "{"0 600","44 640"} "/dev/dri/renderD128 4242 660"; do
		echo "$trouble" >mix
		: >settings
		reinstall
		# shellcheck disable=SC2086
		case $trouble in
		/*) restrict $trouble ;;
		*) echo "$trouble" >"$machine/denials" ;;
		esac
		cured=0
		treat
		[ "$cured" != 0 ] || [[ $trouble = /* && ! -s devices ]] || give_up "that did no harm"
	done
}

test_the_rules_for_masks_are_those_of_the_runtimes() {
	local seed machine=./gfx90a-x2 for_hip=("${numbers[@]}")
	build_program
	editable gfx90a-x2 "$machine"
	# Older versions of HIP take no UUID, or take an empty list for none.
	! ./program is-7 || for_hip+=("${special[@]}")
	for seed in $seeds; do
		sow "$seed"
		: >settings
		reinstall
		maybe_set 2 ROCR_VISIBLE_DEVICES "${numbers[@]}" "${special[@]}"
		maybe_set 2 HIP_VISIBLE_DEVICES "${for_hip[@]}"
		maybe_set 2 CUDA_VISIBLE_DEVICES "${for_hip[@]}"
		within "$HSAKMT" doctor --json --no-runtimes >out 2>err
		[ "$(jq .visible_gpus out)" = "$(hip_count)" ] || give_up "HIP finds $(hip_count) GPUs"
	done
}

run_tests
