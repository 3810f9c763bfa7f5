# shellcheck shell=bash
# Builds the manual's example against an installation, in each way that the manual describes.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../command/common.sh"

source_dir=$(realpath "$(dirname "$0")/../..")

# code_block PAGE LANGUAGE
code_block() {
	sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/ { /^\`\`\`/!p }" "$source_dir/docs/$1"
}

# runs COMMAND PROGRAM: the example, under that hsakmt command.
runs() {
	exits 0 "$1" sim -- "$2"
	same "$(cat out err)" "node 1 wrote 42"
}

# pkg_config PREFIX OPTION...: sets the array "flags". pkg-config escapes spaces as a shell would.
pkg_config() {
	local found
	found=$(find "$1" -name libhsakmt.pc -printf %h)
	# shellcheck disable=SC2162
	read -a flags < <(PKG_CONFIG_PATH=$found pkg-config "${@:2}" libhsakmt)
}

# builds_by_pkg_config PREFIX: makes ./example.
builds_by_pkg_config() {
	code_block api.md c >example.c
	pkg_config "$1" --cflags --libs
	"$CC" -Wall -Wextra -Werror example.c "${flags[@]}" -o example
	# Debian's library, which the compiler would fall back on, has no such version.
	has example HSAKMT_1.2
}

# builds_by_cmake PREFIX [TARGET]: makes client/example.
builds_by_cmake() {
	code_block api.md c >example.c
	code_block installing.md cmake | sed "s/hsakmt::hsakmt/${2:-&}/" >CMakeLists.txt
	exits 0 cmake -S . -B client -DCMAKE_PREFIX_PATH="$1"
	has client/CMakeCache.txt "hsakmt_DIR:PATH=$1/"
	exits 0 cmake --build client
}
