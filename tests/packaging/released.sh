#!/usr/bin/env bash
# What was built against the last release runs unchanged on this library.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

commit=602ffc9
old=$scratch/prefix
new=$(find "$BUILD" -maxdepth 3 -name libhsakmt.so.1 -path "$BUILD/lib*")

build_the_release() {
	git -c safe.directory='*' -C "$source_dir" archive $commit >source.tar ||
		fail "this clone lacks the last release: run 'git fetch --unshallow'"
	tar -xf source.tar --one-top-level
	exits 0 cmake -S source -B build -DHSAKMT_BUILD_TOOLS=OFF -DCMAKE_BUILD_TYPE=Debug \
		-DCMAKE_INSTALL_PREFIX="$old" -DCMAKE_INSTALL_LIBDIR=lib
	exits 0 cmake --build build --parallel 2 --target install
}
(cd "$scratch" && build_the_release) || exit

# builds SOURCE: makes ./program from the release's headers and library.
builds() {
	pkg_config "$old" --cflags --libs
	"$CC" "$1" "${flags[@]}" -o program
}

# compare_abi OLD NEW. libabigail's status has bit 2 for a change, and bit 3 for a removal.
compare_abi() {
	abidiff --no-added-syms --fail-no-debug-info \
		--suppressions "$source_dir/tests/packaging/released.suppressions" "$@"
}

test_the_abi() {
	exits 0 compare_abi "$old/lib/libhsakmt.so.1" "$new"
	# The other way round, the new functions have gone.
	exits 12 compare_abi "$new" "$old/lib/libhsakmt.so.1"
}

test_the_manuals_example() {
	source_dir=$scratch/source code_block api.md c >example.c
	builds example.c
	exits 0 "$source_dir/tests/clients/judge" "$HSAKMT" sim -- ./program
	same "$(cat out)" "node 1 wrote 42"
}

test_properties_are_what_they_were() {
	builds "$scratch/source/tests/clients/properties/print.c"
	"$HSAKMT" sim --machine gfx90a-x2 --thunk "$old/lib/libhsakmt.so.1" -- ./program >before
	exits 0 "$HSAKMT" sim --machine gfx90a-x2 -- ./program
	has before "node 2 "
	diff before out
}

test_nothing_is_written_past_a_structure_that_has_grown() {
	builds "$source_dir/tests/packaging/released_sizes.c"
	exits 0 "$HSAKMT" sim -- ./program
}

run_tests
