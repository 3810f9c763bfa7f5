#!/usr/bin/env bash
# tools/need on a distribution without apt.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

# need_with PROGRAMS PACKAGE...
need_with() {
	local program
	mkdir bin
	for program in $1; do
		ln -s "$(command -v "$program")" bin
	done
	PATH=$PWD/bin "$BASH" "$source_dir/tools/need" "${@:2}"
}

test_nothing_is_missing() {
	exits 0 need_with "cmake pkg-config" cmake pkgconf libnuma-dev lintian
	same "$(cat out err)" ""
}

test_only_what_is_missing_is_named() {
	PKG_CONFIG_LIBDIR=$PWD exits 1 need_with "cmake pkg-config" cmake ninja-build libdrm-dev
	same "$(cat err)" "Please install the program ninja (in Debian: ninja-build).
Please install the pkg-config module libdrm_amdgpu (in Debian: libdrm-dev)."
}

run_tests
