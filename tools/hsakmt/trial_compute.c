// SPDX-License-Identifier: MIT
/*
 * Drives a GPU's compute engine with AQL packets, as ROCr does. The firmware then sets the shader's
 * registers and flushes the caches, in whatever way that GPU needs.
 */
#include <inttypes.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

#include "kernel.h"
#include "trial.h"

#define PACKET_INVALID	1
#define PACKET_DISPATCH 2
#define PACKET_BARRIER	3
#define SYSTEM_FENCES	(2 << 9 | 2 << 11) /* acquire before, and release after */
#define ONE_DIMENSION	(1 << 16)

#define QUEUE_DISPATCHES  1
#define QUEUE_64_BIT	  2
#define SIGNAL_OF_PROGRAM 1

struct packet {
	uint32_t header;
	struct {
		uint16_t group_size[4];
		uint32_t grid_size[3];
		uint32_t segment_sizes[2];
	} shape;
	uint64_t kernel;
	uint64_t arguments;
	uint64_t reserved;
	uint64_t completion;
};

/* ROCr's amd_signal_t */
struct signal {
	_Alignas(64) int64_t kind;
	volatile int64_t value;
	uint64_t event_slot;
	uint32_t event_id;
};

/* ROCr's amd_queue_t, which the firmware finds from the read index, and what the packets name. */
struct control {
	uint32_t type;
	uint32_t features;
	uint64_t ring;
	uint64_t doorbell_signal;
	uint32_t packets;
	uint32_t unused0[7];
	HSAuint64 write_index;
	uint32_t lds_aperture; /* the high halves of the addresses */
	uint32_t scratch_aperture;
	uint32_t last_compute_unit;
	uint32_t last_wave;
	uint32_t unused1[12];
	HSAuint64 read_index;
	uint32_t read_index_offset;
	uint32_t scratch[10];
	uint32_t properties;
	uint64_t unused2;
	uint64_t error_signal;
	uint8_t for_newer_firmware[2872];

	struct signal error;
	struct signal completion;
	uint64_t arguments[2];
};

_Static_assert(sizeof(struct packet) == AQL_PACKET_SIZE, "HSA fixes the layout");
_Static_assert(offsetof(struct control, write_index) == 56 &&
		       offsetof(struct control, read_index) == 128 &&
		       offsetof(struct control, error_signal) == 192,
	       "the firmware fixes the layout");

#define ADDRESS_OF(trial, member) ((trial)->control.address + offsetof(struct control, member))

static const struct kernel_image *kernel_of(const struct node *gpu)
{
	return kernel_for(label_target(gpu->props.EngineId).text);
}

const char *kernel_obstacle(const struct node *gpu)
{
	if (!kernel_of(gpu))
		return "this command has none for its instruction set";
	if (!node_runs_kernels(gpu))
		return "the simulator lacks its instruction set";
	return NULL;
}

static uint32_t aperture(const struct node *gpu, HSA_HEAPTYPE type)
{
	const HsaMemoryProperties *bank = node_bank(gpu, type);

	return bank ? bank->VirtualBaseAddress >> 32 : 0;
}

static void describe_queue(const struct trial *trial)
{
	const struct node *gpu = trial->gpu;
	const struct area *ring = &trial->computer.ring;
	struct packet *packets = ring->memory;

	*(struct control *)trial->control.memory = (struct control){
		.features = QUEUE_DISPATCHES,
		.ring = ring->address,
		.packets = ring->size / sizeof(*packets),
		.lds_aperture = aperture(gpu, HSA_HEAPTYPE_GPU_LDS),
		.scratch_aperture = aperture(gpu, HSA_HEAPTYPE_GPU_SCRATCH),
		.last_compute_unit = node_compute_units(gpu) - 1,
		.last_wave = gpu->props.MaxWavesPerSIMD * gpu->props.NumSIMDPerCU - 1,
		.read_index_offset = offsetof(struct control, read_index),
		.properties = QUEUE_64_BIT,
		.error_signal = ADDRESS_OF(trial, error),
	};
	for (size_t i = 0; i < ring->size / sizeof(*packets); i++)
		packets[i].header = PACKET_INVALID;
}

/* From gfx11 the scheduler reads the write index, which must then be in that GPU's pinned memory.
 */
static void open_queue(struct trial *trial)
{
	struct trial_queue *queue = &trial->computer;
	const uint32_t node = trial->gpu->id;
	struct control *control;

	queue->ring = trial_allocate(trial, node, page_bytes(), CODE_MEMORY);
	trial->code = trial_allocate(trial, node, page_bytes(), CODE_MEMORY);
	trial->control = trial_allocate(trial, node, page_bytes(), PINNED_MEMORY);
	if (!trial_goes_on(trial))
		return;
	/* No instruction cache can be stale: this GPU gets no other code from this process. */
	if (kernel_of(trial->gpu))
		memcpy(trial->code.memory, kernel_of(trial->gpu), sizeof(struct kernel_image));
	describe_queue(trial);

	control = trial->control.memory;
	queue->resource.Queue_read_ptr_aql = &control->read_index;
	queue->resource.Queue_write_ptr_aql = &control->write_index;
	trial_open_queue(trial, queue, HSA_QUEUE_COMPUTE_AQL);
	if (trial_goes_on(trial))
		control->error = control->completion = (struct signal){
			.kind = SIGNAL_OF_PROGRAM,
			.event_slot = trial->done->EventData.HWData2,
			.event_id = trial->done->EventId,
		};
}

/* The header hands a packet over, so it comes last. The doorbell takes the packet's own index. */
static void submit(struct trial *trial, struct packet packet)
{
	struct trial_queue *queue = &trial->computer;
	struct control *control = trial->control.memory;
	struct packet *slot =
		(struct packet *)queue->ring.memory + queue->submitted % control->packets;
	const uint32_t header = packet.header | SYSTEM_FENCES;

	control->completion.value = 1;
	packet.header = PACKET_INVALID;
	packet.completion = ADDRESS_OF(trial, completion);
	*slot = packet;
	atomic_thread_fence(memory_order_seq_cst);
	*(volatile uint32_t *)&slot->header = header;
	*(volatile HSAuint64 *)&control->write_index = queue->submitted + 1;
	atomic_thread_fence(memory_order_seq_cst);
	*(volatile HSAuint64 *)queue->resource.Queue_DoorBell_aql = queue->submitted++;
}

static void dispatch(struct trial *trial, struct area to, struct area from)
{
	struct control *control = trial->control.memory;
	const uint32_t *source = from.expected;
	uint32_t *result = to.expected;
	const uint32_t words = to.size / sizeof(*result);

	for (uint32_t i = 0; i < words; i++)
		result[i] = kernel_result(source[i], i);
	control->arguments[0] = from.address;
	control->arguments[1] = to.address;
	submit(trial, (struct packet){
			      .header = PACKET_DISPATCH | ONE_DIMENSION,
			      .shape = { .group_size = { KERNEL_GROUP_SIZE, 1, 1 },
					 .grid_size = { words, 1, 1 } },
			      .kernel = trial->code.address,
			      .arguments = ADDRESS_OF(trial, arguments),
		      });
}

void trial_start_kernel(struct trial *trial, struct area to, struct area from)
{
	if (!trial->computer.ring.size)
		open_queue(trial);
	if (!trial_goes_on(trial))
		return;
	if (kernel_obstacle(trial->gpu))
		submit(trial, (struct packet){ .header = PACKET_BARRIER });
	else
		dispatch(trial, to, from);
}

void trial_finish_kernel(struct trial *trial)
{
	const struct control *control = trial->control.memory;

	trial_wait(trial, "a kernel");
	if (!trial_goes_on(trial))
		return;
	if (control->error.value)
		trial_stop(trial, STUCK, "stopped a kernel with error %#" PRIx64,
			   (uint64_t)control->error.value);
	else if (control->completion.value)
		trial_stop(trial, STUCK, "signalled before its kernel had ended");
}

void trial_compute(struct trial *trial, struct area to, struct area from)
{
	trial_start_kernel(trial, to, from);
	trial_finish_kernel(trial);
}
