// SPDX-License-Identifier: MIT
/* What the generated expressions start with. Every operation here is defined for all operands. */
#include "inputs.h"

typedef __UINT8_TYPE__ u8;
typedef __INT8_TYPE__ i8;
typedef __UINT16_TYPE__ u16;
typedef __INT16_TYPE__ i16;
typedef __UINT32_TYPE__ u32;
typedef __INT32_TYPE__ i32;
typedef __UINT64_TYPE__ u64;
typedef __INT64_TYPE__ i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef i16 i16x2 __attribute__((ext_vector_type(2)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));

#define INLINE static inline __attribute__((always_inline))

#define INTEGER_FUNCTIONS(T)                                                                       \
	INLINE T div_##T(T a, T b) { return b == 0 || b == (T)-1 ? a : a / b; }                    \
	INLINE T rem_##T(T a, T b) { return b == 0 || b == (T)-1 ? a : a % b; }                    \
	INLINE T min_##T(T a, T b) { return a < b ? a : b; }                                       \
	INLINE T max_##T(T a, T b) { return a > b ? a : b; }                                       \
	INLINE T abs_##T(T a) { return a < 0 ? -a : a; }                                           \
	INLINE T distance_##T(T a, T b) { return max_##T(a, b) - min_##T(a, b); }                  \
	INLINE T select_##T(T a, T b, T c) { return (a & b) | (~a & c); }                          \
	INLINE T carry_##T(T a, T b) { T sum; return __builtin_add_overflow(a, b, &sum) + sum; }   \
	INLINE T overflow_##T(T a, T b) { T all; return __builtin_mul_overflow(a, b, &all) ^ all; }\
	INLINE T loop_##T(T a, T b, u32 n) { for (n &= 7; n && a != b; n--) a = a * 3 ^ b; return a; }

#define FLOAT_FUNCTIONS(T)                                                                         \
	INLINE T saturate_##T(T a) { return MIN(MAX(a, (T)0), (T)1) + (T)0; }                      \
	INLINE T known_sign_##T(T a) { return a == a ? a : 1; }                                    \
	INLINE i64 to_integer_##T(T a, T low, T high) { return a > low && a < high ? (i64)a : 7; } \
	INLINE i32 to_i32_##T(T a) { return a > -0x1p31 && a < 0x1p31 ? (i32)a : 7; }              \
	INLINE u32 to_u32_##T(T a) { return a > -1 && a < 0x1p32 ? (u32)a : 7; }                   \
	INLINE T loop_##T(T a, T b, u32 n) { for (n &= 7; n && a < b; n--) a = a + b; return a; }

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

/* The host would round a half-precision fma twice. */
#ifdef __AMDGCN__
#define fma_f16 __builtin_fmaf16
#else
#define fma_f16(a, b, c) (f16)__builtin_fma(a, b, c)
#endif
#define fma_f32 __builtin_fmaf
#define fma_f64 __builtin_fma

INTEGER_FUNCTIONS(u8)
INTEGER_FUNCTIONS(i8)
INTEGER_FUNCTIONS(u16)
INTEGER_FUNCTIONS(i16)
INTEGER_FUNCTIONS(u32)
INTEGER_FUNCTIONS(i32)
INTEGER_FUNCTIONS(u64)
INTEGER_FUNCTIONS(i64)
FLOAT_FUNCTIONS(f16)
FLOAT_FUNCTIONS(f32)
FLOAT_FUNCTIONS(f64)

#define BITS(T, value) ((union { u64 from; T to; }){ value }.to)


/* The result goes to memory, where it keeps its bytes. */
#ifdef __AMDGCN__
#define GLOBAL __attribute__((address_space(1)))
/* With the work-group's id for an index, the compiler does what it can in scalar registers. */
#define EXPRESSION(number, T, value)                                                               \
	__attribute__((amdgpu_kernel, visibility("protected"))) void expression##number(           \
		const GLOBAL struct inputs *restrict inputs, GLOBAL u64 *restrict results)         \
	{                                                                                          \
		u32 lane = __builtin_amdgcn_workitem_id_x();                                       \
		u32 group = __builtin_amdgcn_workgroup_id_x();                                     \
		u32 index = (number) % 4 == 3 ? group : group * 64 + lane;                         \
		const GLOBAL struct inputs *in = &inputs[index];                                   \
                                                                                                   \
		*(GLOBAL T *)&results[index] = value;                                              \
	}
#else
#define EXPRESSION(number, T, value)                                                               \
	void expression##number(const struct inputs *in, u64 *result) { *(T *)result = value; }
#endif
