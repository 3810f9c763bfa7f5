// SPDX-License-Identifier: MIT
/*
 * Functions that are compiled once for each of the host's levels of vector instructions. The choice
 * is a plain branch: musl has no indirect functions, and tests want to try every level.
 */
#pragma once

#include "isa/isa.h"

extern enum isa_vectors isa_host_vectors;

/* What a version calls is inlined, and so gets the same instructions. */
#define HOST_VERSION(attributes, type, name, suffix, parameters, arguments)               \
	attributes __attribute__((flatten, noinline)) static type name##suffix parameters \
	{                                                                                 \
		return name##_body arguments;                                             \
	}

#if defined(__x86_64__) && !defined(ISA_BASELINE_ONLY)
#define AVX2_FEATURES "avx2,fma,bmi,bmi2,popcnt"
#define WITH_AVX2     __attribute__((target(AVX2_FEATURES)))
#define WITH_AVX512   __attribute__((target(AVX2_FEATURES ",avx512f,avx512vl,avx512bw,avx512dq")))

#define WIDER_VERSIONS(type, name, parameters, arguments)                 \
	HOST_VERSION(WITH_AVX2, type, name, _avx2, parameters, arguments) \
	HOST_VERSION(WITH_AVX512, type, name, _avx512, parameters, arguments)
#define BEST_VERSION(name, arguments)                             \
	(isa_host_vectors == ISA_AVX512 ? name##_avx512 arguments \
	 : isa_host_vectors == ISA_AVX2 ? name##_avx2 arguments   \
					: name##_baseline arguments)
#else
#define WIDER_VERSIONS(type, name, parameters, arguments)
#define BEST_VERSION(name, arguments) name##_baseline arguments
#endif

/* BEST_VERSION(f, (a, b)) calls a version, and BEST_VERSION(f, ) points to one. */

/* Stands in place of a function's head: VECTORISED(static, int, f, (int a, int b), (a, b)) {...} */
#define VECTORISED(linkage, type, name, parameters, arguments)       \
	static inline type name##_body parameters;                   \
	HOST_VERSION(, type, name, _baseline, parameters, arguments) \
	WIDER_VERSIONS(type, name, parameters, arguments)            \
	__attribute__((unused)) linkage type name parameters         \
	{                                                            \
		return BEST_VERSION(name, arguments);                \
	}                                                            \
	static inline type name##_body parameters

#define VECTORISED_EXECUTOR(linkage, name)                                                         \
	VECTORISED(linkage, enum step, name, (struct wave * wave, const struct instruction *inst), \
		   (wave, inst))
