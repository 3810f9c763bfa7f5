// SPDX-License-Identifier: MIT
#include "bench/frame/clock.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <time.h>

/* Short batches, so that most are over before another process gets the CPU. */
#define BATCH_NANOSECONDS 2e5
#define BATCHES		  9
#define THREAD_COUNT	  4
#define COUNTED_REPEATS	  20
#define CHECKED_SIZE	  100

bool bench_auditing;

static struct meter *meter;
static const struct row *row;
static double *figures;
static double start_calls, start_cpu, start_wall;

void clock_attach(struct meter *shared_meter, const struct row *new_row,
		  double new_figures[FIGURES])
{
	meter = shared_meter;
	row = new_row;
	figures = new_figures;
}

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare_doubles);
	return values[count / 2];
}

static double nanoseconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

static double system_calls(void)
{
	static bool traced;

	if (!traced)
		bench_expect(!ptrace(PTRACE_TRACEME, 0, 0, 0) && !raise(SIGSTOP), "ptrace");
	traced = true;
	/* A call stops us as it enters and as it leaves. The simulator answers the others itself.
	 */
	return (double)meter->trace_stops / 2 +
	       (double)(sim_calls(SIM_IOCTL, SIM_ANY) + sim_calls(SIM_DRM_IOCTL, SIM_ANY) +
			sim_calls(SIM_MBIND, SIM_ANY));
}

void bench_start(void)
{
	bench_auditing = meter->pass == CHECKING;
	if (meter->pass == COUNTING) {
		start_calls = system_calls();
		return;
	}
	start_cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
	start_wall = nanoseconds(CLOCK_MONOTONIC);
}

/* The wall clock is the finer one, but it also runs while other processes have the CPU. */
static double elapsed(void)
{
	double wall, cpu;

	bench_auditing = false;
	if (meter->pass == COUNTING)
		return system_calls() - start_calls;
	wall = nanoseconds(CLOCK_MONOTONIC) - start_wall;
	cpu = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - start_cpu;
	return row->waits ? wall : MIN(wall, cpu);
}

void bench_stop(unsigned long operations)
{
	figures[MAIN] = elapsed() / (double)operations;
}

void bench_report(double value)
{
	if (meter->pass != COUNTING)
		figures[MAIN] = value;
}

unsigned long bench_repeats(unsigned long wanted)
{
	return meter->pass == TIMING ? wanted : MIN(wanted, COUNTED_REPEATS);
}

unsigned long bench_size(unsigned long wanted)
{
	return meter->pass == CHECKING ? MIN(wanted, CHECKED_SIZE) : wanted;
}

struct batch {
	void (*step)(void);
	unsigned long count;
};

static void *take_steps(void *data)
{
	struct batch batch = *(struct batch *)data;

	while (batch.count--)
		batch.step();
	return NULL;
}

static double time_batch(struct batch batch)
{
	bench_start();
	take_steps(&batch);
	return elapsed() / (double)batch.count;
}

/* Starting the threads is timed too, so they get enough steps to make that a small part. */
static double time_threads(struct batch batch)
{
	pthread_t threads[THREAD_COUNT];

	batch.count *= BATCHES;
	bench_start();
	for (size_t i = 0; i < THREAD_COUNT; i++)
		bench_expect(!pthread_create(&threads[i], NULL, take_steps, &batch), "a thread");
	for (size_t i = 0; i < THREAD_COUNT; i++)
		pthread_join(threads[i], NULL);
	return elapsed() / (double)(batch.count * THREAD_COUNT);
}

/* Does what a first call would otherwise be charged for, though it is no work of the library's. */
static __attribute__((noinline)) void settle(void)
{
	volatile char stack[1 << 16];

	/* Or the library whose earlier rows used more of the heap would find its pages present. */
	malloc_trim(0);
	for (size_t i = 0; i < sizeof(stack); i += PAGE)
		stack[i] = 0;
	bench_start();
	elapsed();
}

void bench_repeat(void (*step)(void))
{
	struct batch batch = { step, 1 };
	double times[BATCHES], each;
	size_t batches;

	settle();
	figures[FIRST_CALL] = time_batch(batch);
	if (meter->pass != TIMING) {
		time_batch(batch);
		figures[MAIN] = time_batch((struct batch){ step, 2 });
		return;
	}

	while ((each = time_batch(batch)) * (double)batch.count < BATCH_NANOSECONDS)
		batch.count *= 2;
	batches = each > BATCHES * BATCH_NANOSECONDS ? 1 : BATCHES;
	for (size_t i = 0; i < batches; i++)
		times[i] = time_batch(batch);
	figures[MAIN] = median(times, batches);
	if (row->parallel)
		figures[THREADS] = time_threads(batch);
}
