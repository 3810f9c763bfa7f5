#!/usr/bin/env bash
# An installation that was staged under DESTDIR, then moved to a path with a space.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

prefix="$scratch/moved here"
DESTDIR=$scratch/stage cmake --install "$BUILD" --prefix /opt/hsakmt >/dev/null || exit
mv "$scratch/stage/opt/hsakmt" "$prefix"
installed=$prefix/bin/hsakmt

test_the_command_uses_the_library_beside_it() {
	exits 0 "$installed" sim "$installed" doctor
	has out "loads this library, $prefix/"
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

test_the_manual_page() {
	exits 0 man --warnings -M "$prefix/share/man" hsakmt
	has out "hsakmt doctor" "EXIT STATUS"
	same "$(cat err)" ""
}

run_tests
