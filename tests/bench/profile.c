// SPDX-License-Identifier: MIT
/* What profilers and monitors use. */
#include <unistd.h>

#include "bench/bench.h"

/* The block of counters that every GPU has. */
#define SQ_BLOCK    14
#define MANY_TRACES 1000

/* Only AMD's own driver has the streaming monitor and PC sampling. */
#define DKMS .driver = "dkms"

static HSATraceId traces[MANY_TRACES];
static size_t trace_count;
static HsaPcSamplingTraceId sampler;

STEP("Open and close a stream of SMI events")
{
	int fd;

	MUST(KMT(OpenSMI)(bench_gpu, &fd));
	close(fd);
}

static void describe_counters(void)
{
	HsaCounterProperties *properties;

	MUST(KMT(PmcGetCounterProperties)(bench_gpu, &properties));
}

static HSATraceId new_trace(void)
{
	HsaCounter counter = { .Type = HSA_PROFILE_TYPE_PRIVILEGED_IMMEDIATE,
			       .CounterId = 1,
			       .CounterSizeInBits = 64,
			       .BlockIndex = SQ_BLOCK };
	HsaPmcTraceRoot root;

	MUST(KMT(PmcRegisterTrace)(bench_gpu, 1, &counter, &root));
	return root.TraceId;
}

static void make_traces(unsigned long count)
{
	describe_counters();
	while (trace_count < count)
		traces[trace_count++] = new_trace();
}

static void destroy_traces(void)
{
	while (trace_count)
		MUST(KMT(PmcUnregisterTrace)(bench_gpu, traces[--trace_count]));
}

static void cycle_trace(void)
{
	MUST(KMT(PmcUnregisterTrace)(bench_gpu, new_trace()));
}

static void release_oldest_trace(void)
{
	MUST(KMT(PmcReleaseTraceAccess)(bench_gpu, traces[0]));
}

/* AMD's library frees a trace before it hands it out, so using one says nothing of its speed. */
#define WITH_TRACES(count) \
	.prepare = make_traces, .finish = destroy_traces, .parameter = (count), .alone = true

BENCH_ROWS({ "Get the performance counters", .step = describe_counters, .parallel = true },
	   { "Register and unregister a trace", .step = cycle_trace, WITH_TRACES(0) },
	   { "Release a trace", .step = release_oldest_trace, WITH_TRACES(1) },
	   { "Release a trace; 1,000 live", .step = release_oldest_trace,
	     WITH_TRACES(MANY_TRACES) })

UNTIMED("They work only on an APU's IOMMU counters, which need CAP_PERFMON and Linux before 6.6",
	"PmcAcquireTraceAccess PmcStartTrace PmcQueryTrace PmcStopTrace")

static void acquire_monitor(unsigned long unused)
{
	MUST(KMT(SPMAcquire)(bench_gpu));
}

static void release_monitor(void)
{
	MUST(KMT(SPMRelease)(bench_gpu));
}

STEP("Acquire and release the streaming monitor", DKMS)
{
	acquire_monitor(0);
	release_monitor();
}

STEP("Give the streaming monitor a buffer", DKMS, .prepare = acquire_monitor,
     .finish = release_monitor)
{
	static char buffer[PAGE];
	HSAuint32 timeout = 0, copied;
	bool lost;

	MUST(KMT(SPMSetDestBuffer)(bench_gpu, sizeof(buffer), &timeout, &copied, buffer, &lost));
}

static void create_sampler(unsigned long unused)
{
	HsaPcSamplingInfo method = { .value = 1000,
				     .method = HSA_PC_SAMPLING_METHOD_KIND_HOSTTRAP_V1,
				     .units = HSA_PC_SAMPLING_UNIT_INTERVAL_MICROSECONDS };

	MUST(KMT(PcSamplingCreate)(bench_gpu, &method, &sampler));
}

static void destroy_sampler(void)
{
	MUST(KMT(PcSamplingDestroy)(bench_gpu, sampler));
}

STEP("Check for PC sampling", DKMS, .parallel = true)
{
	MUST(KMT(PcSamplingSupport)());
}

STEP("List the methods of PC sampling", DKMS)
{
	HsaPcSamplingInfo methods[4];
	HSAuint32 count;

	MUST(KMT(PcSamplingQueryCapabilities)(bench_gpu, methods, 4, &count));
}

STEP("Create and destroy a PC sampler", DKMS)
{
	create_sampler(0);
	destroy_sampler();
}

STEP("Start and stop a PC sampler", DKMS, .prepare = create_sampler, .finish = destroy_sampler)
{
	MUST(KMT(PcSamplingStart)(bench_gpu, sampler));
	MUST(KMT(PcSamplingStop)(bench_gpu, sampler));
}
