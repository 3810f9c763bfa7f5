#!/usr/bin/env bash
# How tools/sample-libraries chooses cases, and how it reads their results.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../../command/common.sh"
rules=$(realpath "$(dirname "$0")")

small() {
	awk -v program="${2:-P}" -v library="$1" -f "$rules/small.awk" "$rules/small.txt" -
}

test_sizes_in_names() {
	same "$(small rocblas <<<'_/gemm.
  blas3/quick_f32_r_NN_8_8  # GetParam() = { rows: 1000 }
  blas3/quick_f32_r_NN_8_800
  blas3/quick_f32_r_NN_n1_8
  blas3/known_bug_f32_r_NN_8_8')" 'P _/gemm.blas3 _/gemm.blas3/quick_f32_r_NN_8_8'
}

test_sizes_in_comments() {
	same "$(small rocsolver <<<'checkin_lapack/GETRF.
  __float/900  # GetParam() = ({ 20, 20 }, 30)
  __float/1  # GetParam() = ({ 20, 20 }, 300)
  __float/2  # GetParam() = ({ 0, 20 }, 30)')" \
		'P checkin_lapack/GETRF.__float checkin_lapack/GETRF.__float/900'
}

test_programs_that_use_no_gpu() {
	local list=$'suite.\n  case'

	same "$(small rocrand test_rocrand_basic <<<"$list")" 'test_rocrand_basic suite.case suite.case'
	same "$(small rocrand test_rocrand_linkage <<<"$list")" ''
}

test_only_a_case_that_ends_well_has_passed() {
	same "$(awk -f "$rules/verdicts.awk" <<<'[ RUN      ] a.good
[       OK ] a.good (1 ms)
[ RUN      ] a.skips
[  SKIPPED ] a.skips (0 ms)
[ RUN      ] a.says_so
Skipped test due to limited memory
[       OK ] a.says_so (0 ms)
[ RUN      ] a.bad
[  FAILED  ] a.bad (1 ms)
[ RUN      ] a.crashes' | paste -sd,)" \
		'passed a.good,skipped a.skips,skipped a.says_so,failed a.bad,failed a.crashes'
}

test_a_case_without_this_library_has_not_passed() {
	same "$(awk -v unserved=1 -f "$rules/verdicts.awk" <<<'[ RUN      ] a.good
[       OK ] a.good (1 ms)
[ RUN      ] a.bad
[  FAILED  ] a.bad (1 ms)' | paste -sd,)" 'unserved a.good,failed a.bad'
}

run_tests
