// SPDX-License-Identifier: MIT
/* What rocrtst's kernels use of ROCm's device library, which must match the compiler's release. */

#define get_global_id(dimension)                                                   \
	(__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + \
	 __builtin_amdgcn_workitem_id_x())

#define ATOMIC(operation, address, value) __atomic_##operation(address, value, __ATOMIC_RELAXED)

#define atomic_add(address, value)  ATOMIC(fetch_add, address, value)
#define atomic_sub(address, value)  ATOMIC(fetch_sub, address, value)
#define atomic_and(address, value)  ATOMIC(fetch_and, address, value)
#define atomic_or(address, value)   ATOMIC(fetch_or, address, value)
#define atomic_xor(address, value)  ATOMIC(fetch_xor, address, value)
#define atomic_min(address, value)  ATOMIC(fetch_min, address, value)
#define atomic_max(address, value)  ATOMIC(fetch_max, address, value)
#define atomic_xchg(address, value) ATOMIC(exchange_n, address, value)
#define atomic_inc(address)	    atomic_add(address, 1)
#define atomic_dec(address)	    atomic_sub(address, 1)
#define atom_xchg		    atomic_xchg
