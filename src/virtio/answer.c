// SPDX-License-Identifier: MIT
#include "virtio/answer.h"

#include <stdlib.h>
#include <string.h>

#include "api/status.h"

/* The last answer of one type about one node. */
struct answer {
	uint64_t key;
	uint64_t arguments[sizeof(((struct wire_query *)0)->zeros) / sizeof(uint64_t)];
	struct wire_query_reply reply; /* last, since a list may follow */
};

static uint64_t key_of(const struct question *question)
{
	return (uint64_t)question->request.type << 32 | question->node;
}

static bool recall(struct table *answers, const struct question *question, void *out)
{
	const struct answer *answer;
	bool known;

	pthread_mutex_lock(&answers->lock);
	answer = table_get(answers, key_of(question));
	known = answer &&
		!memcmp(answer->arguments, question->request.zeros, sizeof(answer->arguments));
	if (known)
		question->deliver(question, &answer->reply, out);
	pthread_mutex_unlock(&answers->lock);
	return known;
}

static HSAKMT_STATUS ask_host(struct guest *guest, const struct question *question,
			      struct wire_query_reply *answer)
{
	struct wire_query request = question->request;
	struct message message = MESSAGE(request, *answer);
	HSAKMT_STATUS status;

	message.least += question->list_bytes;
	message.room = align_up(message.least, WIRE_ALIGNMENT);
	status = transport_exchange(&guest->transport, &message, 1);
	return status || !question->check ? status : question->check(guest, question, answer);
}

static HSAKMT_STATUS learn(struct guest *guest, const struct question *question, void *out)
{
	struct table *answers = &guest->answers;
	uint64_t key = key_of(question);
	struct answer *answer, *old = table_get(answers, key);
	HSAKMT_STATUS status;

	/* Another thread may have asked while this one waited for the lock. */
	if (recall(answers, question, out))
		return HSAKMT_STATUS_SUCCESS;
	if (!table_reserve(answers))
		return HSAKMT_STATUS_NO_MEMORY;
	answer = malloc(sizeof(*answer) + align_up(question->list_bytes, WIRE_ALIGNMENT));
	if (!answer)
		return HSAKMT_STATUS_NO_MEMORY;

	status = ask_host(guest, question, &answer->reply);
	if (status) {
		free(answer);
		return status;
	}
	answer->key = key;
	memcpy(answer->arguments, question->request.zeros, sizeof(answer->arguments));
	(old ? table_replace : table_insert)(answers, key, key + 1, answer);
	free(old);
	question->deliver(question, &answer->reply, out);
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS answer_get(const struct question *question, void *out)
{
	struct guest *guest = guest_get();

	if (!guest)
		return STATUS_NOT_OPEN;
	if (!out)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	return recall(&guest->answers, question, out) ? HSAKMT_STATUS_SUCCESS
						      : with_guest(learn, question, out);
}

void answers_forget(struct guest *guest)
{
	struct answer *answer;

	while ((answer = btree_floor(&guest->answers.tree, UINT64_MAX - 1))) {
		table_remove(&guest->answers, answer->key);
		free(answer);
	}
}
