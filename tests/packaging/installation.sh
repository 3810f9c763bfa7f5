#!/usr/bin/env bash
# An installation that was staged under DESTDIR, then moved to a path with a space.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

prefix="$scratch/moved here"
DESTDIR=$scratch/stage cmake --install "$BUILD" --prefix /opt/hsakmt >/dev/null || exit
mv "$scratch/stage/opt/hsakmt" "$prefix"
installed=$prefix/bin/hsakmt

test_the_command_uses_the_library_beside_it() {
	exits 0 ldd "$installed"
	has out "libhsakmt.so.1 => $prefix/"
	exits 0 "$installed" sim "$installed" doctor
	exits 0 "$installed" sim "$installed" selftest --quick
}

test_a_guest_builds_by_cmake_and_reaches_its_host() {
	cat >CMakeLists.txt <<-END
		cmake_minimum_required(VERSION 3.16)
		project(guest C)
		find_package(hsakmt REQUIRED)
		add_executable(guest guest.c)
		target_link_libraries(guest hsakmt::hsakmt_virtio)
	END
	printf '#include <hsakmt/hsakmt_virtio.h>\nint main(void) { return vhsaKmtOpenKFD(); }\n' >guest.c
	exits 0 cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
	exits 0 cmake --build build
	exits 0 "$installed" sim --virtio build/guest
}

test_pkg_config() {
	local machine
	builds_by_pkg_config "$prefix"
	for machine in gfx900 gfx90a gfx1100 gfx1201; do
		same "$("$installed" sim --machine "$machine" ./example)" "node 1 wrote 42"
	done
}

test_a_sanitized_client_runs_on_the_simulator() {
	code_block api.md c >example.c
	pkg_config "$prefix" --cflags --libs
	"$CC" -fsanitize=address example.c "${flags[@]}" -o example
	runs "$installed" ./example
}

test_static_by_pkg_config() {
	code_block api.md c >example.c
	pkg_config "$prefix" --static --cflags --libs
	"$CC" example.c "${flags[@]/#-lhsakmt/-l:libhsakmt.a}" -o example
	lacks example libhsakmt.so
	runs "$installed" ./example
}

test_static_by_cmake() {
	builds_by_cmake "$prefix" hsakmt::hsakmt-static
	lacks client/example libhsakmt.so
	runs "$installed" client/example
}

test_the_archive_has_the_api_and_nothing_else() {
	nm -g --defined-only "$(find "$prefix" -name libhsakmt.a)" | awk 'NF == 3 { print $3 }' |
		sort >archive
	nm -D --defined-only "$(find "$prefix" -name libhsakmt.so)" | grep -o 'hsaKmt[^@]*' |
		sort -u >shared
	has archive hsaKmtOpenKFD
	diff shared archive
}

test_headers_without_a_directory() {
	pkg_config "$prefix" --cflags
	printf '#include <hsakmttypes.h>\n#include <hsakmt.h>\n%s\n' \
		'HsaNodeProperties node = { .NumNeuralCores = sizeof(hsaKmtModelEnabled(0)) };' |
		"$CC" -Werror -fsyntax-only -xc - "${flags[@]}"
}

# manual PAGE
manual() {
	MANWIDTH=1000 exits 0 man --warnings -M "$prefix/share/man" "$1"
	same "$(cat err)" ""
}

test_the_commands_manual_page() {
	manual hsakmt
	has out "hsakmt doctor" "EXIT STATUS"
}

test_each_function_has_a_manual_page() {
	local name
	for name in $(grep -o '\bhsaKmt[A-Za-z0-9_]*(' "$prefix/include/hsakmt/hsakmt.h" | tr -d '('); do
		grep -q "^$name \\\\- [A-Z]" "$prefix/share/man/man3/$name.3" || fail "$name has no summary"
	done
	manual hsaKmtFreeMemory
	has out "#include <hsakmt/hsakmt.h>" "*MemoryAddress" HSAKMT_STATUS_MEMORY_NOT_REGISTERED
	manual hsakmt.h
	has out HSAKMT_STATUS_INVALID_NODE_UNIT "hsaKmtFreeMemory(3)"
}

# The loader takes an empty entry for the current directory.
test_no_search_path_has_an_empty_entry() {
	find "$BUILD" "$prefix" -path "$BUILD/rocr" -prune -o -type f -executable \
		-exec readelf -d {} + 2>/dev/null | grep -E '\((RPATH|RUNPATH)\)' >paths || true
	has paths ORIGIN
	! grep -E '\[:|::|:\]|\[\]' paths
}

run_tests
