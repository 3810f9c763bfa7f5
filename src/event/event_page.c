// SPDX-License-Identifier: MIT
#include "event/event_page.h"

#include "util/util.h"

/* All that the oldest drivers have. */
#define OLD_SLOT_COUNT 256

static int create(const struct event_request *request, uint64_t page_handle,
		  struct kfd_event *event)
{
	return kfd_event_create(request->descriptor->EventType, request->descriptor->NodeId,
				request->auto_reset, page_handle, event);
}

/* A discrete GPU can write only to buffers, so the driver is given one with the first event. */
static int create_with_own_page(struct event_page *page, struct fmm *fmm,
				const struct event_request *request, struct kfd_event *event)
{
	void *slots = page->slots;
	int err;

	if (!slots) {
		err = fmm_alloc_internal(fmm, NULL, FMM_POOL_PINNED,
					 KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t), &slots);
		if (err)
			return err;
		page->slots = slots;
		page->slot_count = KFD_SIGNAL_EVENT_LIMIT;
	}

	/* The driver takes the page before it makes the event, and gives -EINVAL if it has one. */
	err = create(request, fmm_handle(fmm, slots), event);
	if (err == -EINVAL && page->offered)
		err = create(request, 0, event);
	else if (err != -EINVAL)
		page->offered = true;
	page->settled = !err;
	return err;
}

static int map_slots(struct event_page *page, uint64_t offset, uint32_t count)
{
	struct mapping mapping = {
		.size = align_up(count * sizeof(uint64_t), page_size),
		.prot = PROT_READ | PROT_WRITE,
		.offset = offset,
	};
	int err = backend->map(&mapping, NULL);

	if (err)
		return err;
	page->slots = (void *)mapping.address;
	page->slot_count = count;
	page->settled = true;
	return 0;
}

/* The driver makes its own page for the first event that has a slot. */
static int create_with_driver_page(struct event_page *page, const struct event_request *request,
				   struct kfd_event *event)
{
	int err = create(request, 0, event);

	if (err || !event->page_offset)
		return err;

	err = map_slots(page, event->page_offset, KFD_SIGNAL_EVENT_LIMIT);
	if (err == -EINVAL)
		err = map_slots(page, event->page_offset, OLD_SLOT_COUNT);
	if (err)
		kfd_event_destroy(event->id);
	return err;
}

static OUT_OF_LINE int create_first(struct event_page *page, struct fmm *fmm,
				    const struct event_request *request, struct kfd_event *event)
{
	int err;

	pthread_mutex_lock(&page->lock);
	if (page->settled)
		err = create(request, 0, event);
	else if (request->nodes->has_dgpu)
		err = create_with_own_page(page, fmm, request, event);
	else
		err = create_with_driver_page(page, request, event);
	pthread_mutex_unlock(&page->lock);
	return err;
}

int event_page_create_event(struct event_page *page, struct fmm *fmm,
			    const struct event_request *request, struct kfd_event *event,
			    uint64_t *mailbox)
{
	int err = likely(page->settled) ? create(request, 0, event)
					: create_first(page, fmm, request, event);

	/* An event with a slot has settled the page, so no other thread changes it now. */
	*mailbox = 0;
	if (!err && event->page_offset && event->slot < page->slot_count)
		*mailbox = (uintptr_t)&page->slots[event->slot];
	return err;
}
