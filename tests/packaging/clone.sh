#!/usr/bin/env bash
# The library alone, from a clone of the last commit, with a distribution's flags.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

test_a_client_builds_from_a_clone() {
	exits 0 git -c safe.directory='*' clone --depth 1 "file://$source_dir" clone
	exits 0 cmake -S clone -B build -DHSAKMT_BUILD_TOOLS=OFF -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_C_FLAGS='-g -flto' \
		-DCMAKE_INSTALL_PREFIX="$PWD/prefix" -DCMAKE_INSTALL_LIBDIR=lib/"$("$CC" -dumpmachine)"
	exits 0 cmake --build build --parallel 2 --target install
	if command -v dpkg-deb >/dev/null; then
		(cd build && exits 0 cpack -G DEB)
		same "$(dpkg-deb -f build/hsakmt-runtime_*.deb Multi-Arch)" same
		same "$(dpkg-deb -f build/hsakmt-dev_*.deb Multi-Arch)" same
	fi
	rm -rf clone build
	[ ! -e prefix/bin ] || fail "the command was installed"

	builds_by_pkg_config "$PWD/prefix"
	builds_by_cmake "$PWD/prefix" hsakmt::hsakmt-static
	lacks client/example libhsakmt.so
	exits 0 "$source_dir/tests/abi/exports" prefix/lib/*/libhsakmt.so.1
	for program in ./example client/example; do
		exits 0 "$HSAKMT" sim --thunk prefix/lib/*/libhsakmt.so.1 "$program"
		has out "node 1 wrote 42"
	done
}

run_tests
