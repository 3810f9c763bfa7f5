#!/usr/bin/env bash
# Topologies, captures and denials as mail clients, editors and people leave them.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# reads_as_before DIR COMMAND...: the command changes a copy of DIR, to no effect.
reads_as_before() {
	rm -rf copy
	cp -R "$1" copy
	(cd copy && "${@:2}")
	[ -e clean ] || describe "$1" >clean
	describe copy >changed || fail "refused after ${*:2}"
	diff clean changed || fail "misread after ${*:2}"
}

describe() {
	# shellcheck disable=SC2016
	on "$1" sh -c '"$0" topology --json; "$0" doctor --no-runtimes; echo "$HSAKMT_SIM_DRIVER"; getconf _NPROCESSORS_ONLN' "$HSAKMT" 2>&1
}

each_file() {
	find . -type f -exec sed -i "$@" {} +
}

survives_editors_and_mail() {
	reads_as_before "$1" each_file 's/$/\r/; 1s/^/\xef\xbb\xbf/'
	reads_as_before "$1" each_file -z 's/\n/\r/g'
	reads_as_before "$1" each_file 's/^/    /; s/$/ /'
	reads_as_before "$1" each_file 's/^/> > /'
	reads_as_before "$1" each_file 's/[ \t]/\xc2\xa0/g'
	reads_as_before "$1" each_file '1s/^/\n/; s/$/\n/'
	reads_as_before "$1" each_file -z 's/\n$//'
	reads_as_before "$1" each_file 's/.*/\x1b[01;31m&\x1b[m\x1b[K/'
	reads_as_before "$1" each_file -E 's/^[a-z_]+ [0-9]+$/\u&/'
	reads_as_before "$1" each_file -E '/^sibling_map/ { s/ /\n/; s/([01],){20}/&\n/g }'
	reads_as_before "$1" each_file 's/^vendor_id 4098/vendor_id 0x1002/'
	reads_as_before "$1" find . -type d -empty -delete
	# shellcheck disable=SC2016
	reads_as_before "$1" find . -type d -exec sh -c 'for d; do printf "\0" >"$d/Thumbs.db"; done' - {} +
}

test_a_topology_survives_editors_and_mail() {
	bare_tree
	survives_editors_and_mail "bare tree"
}

test_a_capture_survives_editors_and_mail() {
	"$HSAKMT" sim --machine gfx90a-x2 --driver dkms "$HSAKMT" capture capture >/dev/null
	echo "open 13 /dev/dri/renderD129" >capture/denials
	survives_editors_and_mail capture
	has clean no-permission dkms
}

test_a_capture_made_of_links() {
	exits 0 on gfx90a-x2 "$HSAKMT" capture capture
	describe capture >clean
	cp -rs "$PWD/capture" files
	describe files | diff clean -
	mkdir directories
	ln -sr capture/* directories
	describe directories | diff clean -
	rm capture/dev/kfd
	refuses "files/dev/kfd is a link that leads nowhere" --machine files true
	ln -s .. capture/proc/loop
	refuses "do its links form a loop?" --machine capture true
}

test_a_hidden_serial_number_reads_as_none() {
	local hidden
	bare_tree
	for hidden in "" XXXX "<redacted>" "1415848****" "[removed by me]"; do
		sed -i "s/^unique_id.*/unique_id $hidden/" "bare tree"/nodes/*/properties
		exits 0 on "bare tree" "$HSAKMT" topology --json
		query '[.nodes[1,2].gpu | .target, .unique_id]' '["gfx90a",null,"gfx90a",null]'
	done
}

# damaged MESSAGE COMMAND...
damaged() {
	rm -rf tree
	cp -R "bare tree" tree
	(cd tree && "${@:2}")
	refuses "$1" --machine tree true
}

test_an_incomplete_tree_is_explained() {
	bare_tree
	damaged "tree/generation_id: No such file" rm generation_id
	damaged "tree/nodes/1/properties: No such file" rm -r nodes/1
	damaged "tree/nodes/0/io_links/1/properties:5: there is no node 2" rm -r nodes/2
	damaged "tree/nodes/2/gpu_id is empty" truncate -s 0 nodes/2/gpu_id
	damaged "tree/nodes/1/caches/3/properties: No such file" rm -r nodes/1/caches/3
	damaged 'no line "max_engine_clk_ccompute NUMBER"' sed -i 10q nodes/1/properties
	damaged 'no line "wave_front_size NUMBER"' sed -i /^wave_front/d nodes/1/properties
	damaged "has 0 CPUs" sed -i 's/cores_count 4/cores_count 0/' nodes/0/properties
	damaged "has 4000000 CPUs" sed -i 's/cores_count 4/&000000/' nodes/0/properties
	damaged "the limit is 256" mkdir nodes/256
}

test_a_doubtful_line_is_named() {
	local gpu=nodes/1/properties edit
	bare_tree
	for edit in 's/$/x/' 's/ /: /' 's/ / = /' 's/ / -/' 's/$/,000/' 's/$/=20/' 's/_/\\_/' 's/ /\n/' \
		's/$/99999999999999999999/' '{ N; s/\n/ / }'; do
		damaged "tree/$gpu:2: expected a name and a number" sed -i "2$edit" $gpu
	done
	damaged "tree/$gpu:1: expected a name and a number, not '\$ cat" sed -i '1i$ cat properties' $gpu
	damaged "tree/$gpu:3: expected one value for each name" sed -i '2asimd_count 16' $gpu
	damaged "tree/$gpu: not plain text" sh -c "iconv -t UTF-16 $gpu >x; mv x $gpu"
	damaged "tree/$gpu:24: a GPU needs a drm_render_minor" sed -i 's/minor 128/minor 0/' $gpu
	damaged "tree/nodes/2/properties:24: node 1 has the same" sed -i 's/minor 128/minor 129/' $gpu
	damaged "tree/$gpu:25: expected a number (to hide it" sed -i 's/^hive_id.*/hive_id XXXX/' $gpu
	damaged "tree/$gpu:25: XGMI links nodes 1 and 2" sed -i 's/^hive_id.*/hive_id 0/' $gpu
	damaged "tree/nodes/1/gpu_id:1: expected a number, not 'XXXXX'" sed -i 's/./X/g' nodes/1/gpu_id
	damaged "tree/nodes/1/gpu_id:2: expected the end" sed -i p nodes/1/gpu_id
	damaged "tree/nodes/2/gpu_id:1: node 1 has the same id" cp nodes/1/gpu_id nodes/2
	damaged "caches/0/properties:9: expected the sibling map" sed -i '9s/,0,0.*/,.../' nodes/1/caches/0/properties
}

test_a_capture_is_checked_too() {
	local gpu=capture/$topology/nodes/2/properties
	exits 0 on gfx90a-x2 "$HSAKMT" capture capture
	sed -i.whole 's/^hive_id.*/hive_id 77/' "$gpu"
	refuses "$gpu:25: XGMI links nodes 1 and 2" --machine capture true
	grep -v ^capability "$gpu.whole" >"$gpu"
	refuses "$gpu has no line \"capability NUMBER\"" --machine capture true
	refuses "no driver is named '1.17 dkms'" --driver "1.17 dkms" true
}

# denies GPUS TEXT: how many of the two GPUs work with TEXT as the denials.
denies() {
	printf '%b' "$2" >"bare tree/denials"
	exits $(($1 == 0)) on "bare tree" "$HSAKMT" doctor --json --no-runtimes
	query .working_gpus "$1"
}

test_denials_as_people_write_them() {
	bare_tree
	denies 0 'hide 128 129'
	denies 0 'Hide 128, 129\n'
	denies 0 'hide 128\rhide 129\r'
	denies 1 '# why\n\n  hide 128 # and not 129\r\n'
	denies 1 'open 13 "/dev/dri/renderD128"\n'
	denies 1 '> OPEN eacces \xe2\x80\x9c/dev/dri/renderD128\xe2\x80\x9d\n'
	denies 0 'open 13 /dev/dri/renderD128 /dev/dri/renderD129\n'
}

test_a_denial_without_effect_is_refused() {
	local line
	bare_tree
	for line in "hide 130" "hide 1" "hide" "hide 128 or 129" "deny 13 /dev/kfd" "open /dev/kfd" "open 13" \
		"open 0 /dev/kfd" "open -13 /dev/kfd" "open 13 dev/kfd" "open 13 /dev/kdf" "open 13 /dev/dri/*" \
		"read 5 /dev/kfd" "mmap 13 /proc/cpuinfo" "open 1 /dev/udmabuf"; do
		printf 'open 13 /dev/udmabuf\n\n%s\n' "$line" >"bare tree/denials"
		refuses "bare tree/denials:3: " --machine "bare tree" true
	done
	mv "bare tree"/denials{,.txt}
	refuses "denials.txt would be ignored" --machine "bare tree" true
}

run_tests
