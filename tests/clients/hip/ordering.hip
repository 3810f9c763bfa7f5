// SPDX-License-Identifier: MIT
// Work that HIP orders for the program: graphs, and calls of host functions from a stream.
#include "support.hip"

struct host_step {
	uint32_t *values;
	size_t count;
	uint32_t term;
};

static void step_on_host(void *data)
{
	auto *work = static_cast<host_step *>(data);
	words result = stepped(words(work->values, work->values + work->count), work->term);

	std::copy(result.begin(), result.end(), work->values);
}

// The host's step comes between two of the GPU's, on memory that both can reach.
static void host_callbacks()
{
	words expected = random_words(20000, 13);
	on_host<uint32_t> shared(expected);
	host_step work = { shared.data, shared.count, 2 };
	own_stream stream;

	for (uint32_t round = 0; round < 8; round++) {
		step_on_gpu(shared.data, shared.count, 1, stream);
		HIP(hipStreamAddCallback(
			stream,
			[](hipStream_t, hipError_t status, void *data) {
				HIP(status);
				step_on_host(data);
			},
			&work, 0));
		step_on_gpu(shared.data, shared.count, round, stream);
		expected = stepped(stepped(stepped(expected, 1), 2), round);
	}
	HIP(hipStreamSynchronize(stream));
	REQUIRE_SAME(shared.values(), expected);
}

static hipGraphNode_t add_step(hipGraph_t graph, std::vector<hipGraphNode_t> after,
			       uint32_t *values, size_t count, uint32_t term)
{
	void *arguments[] = { &values, &count, &term };
	hipKernelNodeParams launch = {};
	hipGraphNode_t node;

	launch.func = reinterpret_cast<void *>(step);
	launch.gridDim = blocks_for(count);
	launch.blockDim = BLOCK;
	launch.kernelParams = arguments;
	HIP(hipGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch));
	return node;
}

static void launch_and_destroy(hipGraph_t graph, hipStream_t stream, unsigned int times)
{
	hipGraphExec_t executable;

	HIP(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
	while (times--)
		HIP(hipGraphLaunch(executable, stream));
	HIP(hipStreamSynchronize(stream));
	HIP(hipGraphExecDestroy(executable));
	HIP(hipGraphDestroy(graph));
}

// A diamond between two copies: each branch works on one half, and the last kernel on both.
static void graphs()
{
	const size_t half = 10000;
	words expected = random_words(2 * half, 14);
	on_host<uint32_t> shared(expected);
	on_gpu<uint32_t> buffer(expected.size());
	hipGraphNode_t upload, download;
	own_stream stream;
	hipGraph_t graph;

	HIP(hipGraphCreate(&graph, 0));
	HIP(hipGraphAddMemcpyNode1D(&upload, graph, nullptr, 0, buffer.data, shared.data,
				    buffer.bytes(), hipMemcpyHostToDevice));
	hipGraphNode_t left = add_step(graph, { upload }, buffer.data, half, 1);
	hipGraphNode_t right = add_step(graph, { upload }, buffer.data + half, half, 2);
	hipGraphNode_t both = add_step(graph, { left, right }, buffer.data, buffer.count, 3);
	HIP(hipGraphAddMemcpyNode1D(&download, graph, &both, 1, shared.data, buffer.data,
				    buffer.bytes(), hipMemcpyDeviceToHost));
	launch_and_destroy(graph, stream, 3);

	for (int launch = 0; launch < 3; launch++)
		for (size_t i = 0; i < expected.size(); i++)
			expected[i] = (expected[i] * 3 + (i < half ? 1 : 2)) * 3 + 3;
	REQUIRE_SAME(shared.values(), expected);
}

static void captured_graph()
{
	words expected = random_words(20000, 15);
	on_gpu<uint32_t> buffer(expected);
	own_stream stream;
	hipGraph_t graph;

	HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
	step_on_gpu(buffer.data, buffer.count, 1, stream);
	step_on_gpu(buffer.data, buffer.count, 2, stream);
	HIP(hipStreamEndCapture(stream, &graph));
	REQUIRE_SAME(buffer.values(), expected);

	launch_and_destroy(graph, stream, 4);
	for (int launch = 0; launch < 4; launch++)
		expected = stepped(stepped(expected, 1), 2);
	REQUIRE_SAME(buffer.values(), expected);
}
