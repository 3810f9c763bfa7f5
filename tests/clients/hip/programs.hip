// SPDX-License-Identifier: MIT
// Runs the programs named as arguments. They are one translation unit because hipcc is slow to
// start.
#include <cstring>

#include "allocators.hip"
#include "failures.hip"
#include "kernels.hip"
#include "memory.hip"
#include "one_buffer.hip"
#include "ordering.hip"
#include "race.hip"

static const struct {
	const char *name;
	void (*run)();
} programs[] = {
	{ "histograms", histograms },
	{ "reduction", reduction },
	{ "float-matrices", matrix_multiply<float> },
	{ "double-matrices", matrix_multiply<double> },
	{ "float-maths", maths_library<float> },
	{ "double-maths", maths_library<double> },
	{ "scratch", scratch_memory },
	{ "cooperative", cooperative_launch },
	{ "printf", device_printf },
	{ "copies", copies },
	{ "rectangles", rectangles },
	{ "fills", fills },
	{ "no-images", no_images },
	{ "pinned", pinned_memory },
	{ "registered", registered_memory },
	{ "one-buffer", one_buffer },
	{ "managed", managed_memory },
	{ "streams", streams_and_events },
	{ "host-callbacks", host_callbacks },
	{ "graphs", graphs },
	{ "captured-graph", captured_graph },
	{ "stream-ordered", stream_ordered },
	{ "virtual-memory", virtual_memory },
	{ "device-heap", device_heap },
	{ "second-process", second_process },
	{ "peer", peer_copy },
	{ "missing-barrier", missing_barrier },
	{ "out-of-bounds", out_of_bounds },
	{ "unmodelled-opcode", unmodelled_opcode },
	{ "trap", trap },
};

int main(int argc, char **argv)
{
	REQUIRE(argc > 1);
	for (int i = 1; i < argc; i++) {
		auto program = std::find_if(std::begin(programs), std::end(programs),
					    [&](auto &row) { return !strcmp(row.name, argv[i]); });

		REQUIRE(program != std::end(programs));
		program->run();
		printf("%s: finished\n", program->name);
		fflush(stdout);
	}
}
