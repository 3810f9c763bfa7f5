// SPDX-License-Identifier: MIT
/* Writes one JSON document to stdout. @key is NULL at the top and inside an array. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* @bracket is '{' or '['. */
void json_open(const char *key, char bracket);
void json_close(void);

/* A NULL @value is written as null. */
void json_string(const char *key, const char *value);
void json_number(const char *key, uint64_t value);
void json_bool(const char *key, bool value);
