// SPDX-License-Identifier: MIT
#include "event/event.h"

#include <stdlib.h>
#include <string.h>

#include "event/fault_report.h"
#include "util/log.h"
#include "util/util.h"

/* A wait on up to this many events allocates nothing. */
#define SMALL_WAIT 64

/* A key is this bit, the type, and the driver's id in the low half. */
#define KEY_LIVE (1ULL << 63)

static uint64_t make_key(HSA_EVENTTYPE type, uint32_t id)
{
	return KEY_LIVE | (uint64_t)type << 32 | id;
}

static HSA_EVENTTYPE key_type(uint64_t key)
{
	return (key & ~KEY_LIVE) >> 32;
}

static uint32_t key_id(uint64_t key)
{
	return key;
}

static void set_key(struct event *event, uint64_t key)
{
	atomic_store_explicit(&event->key, key, memory_order_release);
}

static uint64_t key_of(struct events *events, const HsaEvent *handle)
{
	return event_pool_key(&events->pool, handle);
}

void events_init(struct events *events, struct fmm *fmm)
{
	events->fmm = fmm;
	pthread_mutex_init(&events->page.lock, NULL);
}

static int create_in_driver(struct events *events, const struct event_request *request,
			    HsaEvent *public)
{
	const HsaEventDescriptor *descriptor = request->descriptor;
	struct kfd_event created;
	uint64_t mailbox;
	int err = event_page_create_event(&events->page, events->fmm, request, &created, &mailbox);

	if (err)
		return err;
	if (request->signalled && descriptor->EventType == HSA_EVENTTYPE_SIGNAL)
		err = kfd_event_set(created.id);
	if (err) {
		kfd_event_destroy(created.id);
		return err;
	}

	memset(public, 0, sizeof(*public));
	public->EventId = created.id;
	public->EventData.EventType = descriptor->EventType;
	public->EventData.EventData.SyncVar = descriptor->SyncVar;
	public->EventData.HWData1 = created.id;
	public->EventData.HWData2 = mailbox;
	public->EventData.HWData3 = created.trigger;
	return 0;
}

int event_create(struct events *events, const struct event_request *request, HsaEvent **handle)
{
	struct event *event = event_pool_take(&events->pool);
	int err = event ? create_in_driver(events, request, &event->public) : -ENOMEM;

	if (!err) {
		set_key(event, make_key(request->descriptor->EventType, event->public.EventId));
		*handle = &event->public;
	} else if (event) {
		event_pool_give(&events->pool, event);
	}

	/* Runtimes create events until the driver has no more. */
	if (err)
		log_at(err == -ENOSPC ? LOG_INFO : LOG_ERROR, "cannot create an event: %s",
		       strerror(-err));
	return err;
}

int event_destroy(struct events *events, HsaEvent *handle)
{
	struct event *event = event_pool_find(&events->pool, handle);
	/* Of two threads that destroy one event, only one gets its key. */
	uint64_t key = event ? atomic_exchange(&event->key, 0) : 0;
	int err;

	if (!key)
		return -ERR_NO_SUCH_EVENT;

	err = kfd_event_destroy(key_id(key));
	if (err)
		set_key(event, key);
	else
		event_pool_give(&events->pool, event);
	return err;
}

int event_driver_id(struct events *events, const HsaEvent *handle, uint32_t *id)
{
	uint64_t key = key_of(events, handle);

	*id = key_id(key);
	return key ? 0 : -ERR_NO_SUCH_EVENT;
}

static int change_signal(struct events *events, const HsaEvent *handle, int (*change)(uint32_t id))
{
	uint64_t key = key_of(events, handle);

	if (!key)
		return -ERR_NO_SUCH_EVENT;
	return key_type(key) == HSA_EVENTTYPE_SIGNAL ? change(key_id(key)) : -EPERM;
}

int event_set(struct events *events, const HsaEvent *handle)
{
	return change_signal(events, handle, kfd_event_set);
}

int event_reset(struct events *events, const HsaEvent *handle)
{
	return change_signal(events, handle, kfd_event_reset);
}

static void copy_fault(const struct kfd_hsa_memory_exception_data *fault, const struct node *gpu,
		       HsaMemoryAccessFault *details)
{
	*details = (HsaMemoryAccessFault){
		.NodeId = gpu->id,
		.VirtualAddress = fault->va,
		.Failure.NotPresent = fault->failure.NotPresent,
		.Failure.ReadOnly = fault->failure.ReadOnly,
		.Failure.NoExecute = fault->failure.NoExecute,
		.Failure.Imprecise = fault->failure.imprecise,
		.Failure.ErrorType = fault->ErrorType,
		.Failure.ECC = fault->ErrorType == KFD_MEM_ERR_SRAM_ECC ||
			       fault->ErrorType == KFD_MEM_ERR_POISON_CONSUMED,
		.Flags = HSA_EVENTID_MEMORY_FATAL_PROCESS,
	};
}

static void copy_reset(const struct kfd_hsa_hw_exception_data *reset, const struct node *gpu,
		       HsaHwException *details)
{
	*details = (HsaHwException){
		.NodeId = gpu->id,
		.ResetType = reset->reset_type,
		.ResetCause = reset->reset_cause,
		.MemoryLost = reset->memory_lost,
	};
}

/* The driver names a GPU only in the events that fired. */
static int deliver_details(struct events *events, const struct node_table *nodes,
			   HSA_EVENTTYPE type, const struct kfd_event_data *data, HsaEvent *handle)
{
	const struct kfd_hsa_memory_exception_data *fault = &data->memory_exception_data;
	const struct kfd_hsa_hw_exception_data *reset = &data->hw_exception_data;
	const struct node *gpu;

	if (type == HSA_EVENTTYPE_MEMORY && fault->gpu_id) {
		gpu = node_find_gpu(nodes, fault->gpu_id);
		if (!gpu)
			return -ERR_GPU_LEFT_OUT;
		copy_fault(fault, gpu, &handle->EventData.EventData.MemoryAccessFault);
		fault_report(events->fmm, nodes, &handle->EventData.EventData.MemoryAccessFault);
	} else if (type == HSA_EVENTTYPE_HW_EXCEPTION && reset->gpu_id) {
		gpu = node_find_gpu(nodes, reset->gpu_id);
		if (!gpu)
			return -ERR_GPU_LEFT_OUT;
		copy_reset(reset, gpu, &handle->EventData.EventData.HwException);
	}
	return 0;
}

static int deliver_mixed(struct events *events, const struct node_table *nodes,
			 const struct event_wait *wait, const struct kfd_event_data *data)
{
	int err = 0;

	for (uint32_t i = 0; i < wait->count; i++) {
		uint64_t key = key_of(events, wait->handles[i]);

		if (!key)
			continue;
		if (key_type(key) == HSA_EVENTTYPE_SIGNAL && wait->ages)
			wait->ages[i] = data[i].signal_event_data.last_event_age;
		else if (deliver_details(events, nodes, key_type(key), &data[i], wait->handles[i]))
			err = -ERR_GPU_LEFT_OUT;
	}
	return err;
}

static int wait_with(struct events *events, const struct node_table *nodes,
		     const struct event_wait *wait, struct kfd_event_data *data)
{
	const struct event_wait asked = *wait;
	bool only_signals = true;
	int err;

	for (uint32_t i = 0; i < asked.count; i++) {
		uint64_t key = key_of(events, asked.handles[i]);

		if (!key)
			return -ERR_NO_SUCH_EVENT;
		data[i] = (struct kfd_event_data){ .event_id = key_id(key) };
		if (key_type(key) != HSA_EVENTTYPE_SIGNAL)
			only_signals = false;
		else if (asked.ages)
			data[i].signal_event_data.last_event_age = asked.ages[i];
	}

	/* The driver changes @data only in a wait that completes. */
	err = kfd_event_wait(data, asked.count, asked.for_all, asked.milliseconds);
	if (err)
		return err;
	if (!only_signals)
		return deliver_mixed(events, nodes, wait, data);

	for (uint32_t i = 0; asked.ages && i < asked.count; i++)
		asked.ages[i] = data[i].signal_event_data.last_event_age;
	return 0;
}

int event_wait(struct events *events, const struct node_table *nodes, const struct event_wait *wait)
{
	struct kfd_event_data small[SMALL_WAIT], *data = small;
	int err;

	if (wait->count > SMALL_WAIT)
		data = malloc(wait->count * sizeof(*data));
	if (!data)
		return -ERR_NO_HEAP;

	err = wait_with(events, nodes, wait, data);
	if (data != small)
		free(data);
	return err;
}
