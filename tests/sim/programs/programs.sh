#!/usr/bin/env bash
# Real allocators and runtimes never meet the simulator's lock.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/../../command/common.sh"

# works TIMES COMMAND...: that many processes use the GPU, and nothing complains.
works() {
	exits 0 timeout -s KILL 60 "$HSAKMT" sim -- "${@:2}"
	same "$(grep -c 'used the GPU' out)" "$1"
	lacks err hsakmt-sim:
	lacks err 'cannot be preloaded'
}

test_the_simulator_uses_none_of_the_programs_heap() {
	nm -D --undefined-only "$SIMULATOR" | grep -oP ' \K\w+(?=@|$)' >imports
	has imports dlsym
	same "$(grep -Ex '(m|c|re)alloc|reallocarray|aligned_alloc|free|strdup|qsort|(__)?v?(as|d|f)?printf(_chk)?' imports)" ''
}

test_jemalloc() {
	LD_PRELOAD=libjemalloc.so.2 works 1 "$GUEST" alone
	works 1 env LD_PRELOAD="libjemalloc.so.2 $SIMULATOR" MALLOC_CONF=retain:false "$GUEST" alone
}

test_tcmalloc() {
	LD_PRELOAD=libtcmalloc_minimal.so.4 works 1 "$GUEST" alone
	works 1 env LD_PRELOAD="libtcmalloc_minimal.so.4 $SIMULATOR" "$GUEST" alone
}

test_a_collector_that_stops_threads_with_signals() {
	works 1 "$GUEST" collector
}

# Open MPI overwrites the code of mmap: libc's if it is loaded late, and else maybe the simulator's.
test_open_mpi() {
	export OMPI_MCA_mca_base_param_files=none OMPI_MCA_btl=self OMPI_MCA_pml=ob1
	export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_oob_tcp_if_include=lo
	works 1 "$GUEST" mpi
	works 1 env LD_PRELOAD="$SIMULATOR libmpi.so.40" "$GUEST" mpi
}

test_pythons_multiprocessing() {
	works 4 python3 -c '
import multiprocessing, os
code = "import ctypes, os; ctypes.CDLL(os.environ[\"MODULE\"]).use_gpu()"
exec(code)
for method in "fork", "forkserver", "spawn":
    child = multiprocessing.get_context(method).Process(target=exec, args=(code,))
    child.start()
    child.join()
    assert child.exitcode == 0, method'
}

run_tests
