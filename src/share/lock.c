// SPDX-License-Identifier: MIT
#include "share/lock.h"

pthread_mutex_t share_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t share_offers_lock = PTHREAD_MUTEX_INITIALIZER;
