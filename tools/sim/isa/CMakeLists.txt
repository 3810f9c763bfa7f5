# The shader interpreter is a library of its own, so that its tests can link it too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(hsakmt-isa STATIC ${sources})
target_include_directories(hsakmt-isa PUBLIC ..)
target_link_libraries(hsakmt-isa PRIVATE hsakmt-sim-base m)
# Results must not depend on the host, so the compiler may not fuse a multiply with an add. Nothing
# here reads errno or the exception flags, and without them it can vectorise floating-point loops.
target_compile_options(hsakmt-isa PRIVATE -fno-sanitize=thread
	-ffp-contract=off -fno-math-errno -fno-trapping-math -ftree-vectorize
	$<$<C_COMPILER_ID:GNU>:-fno-var-tracking>
	$<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
# Sanitizers keep loops from being vectorised, so further versions of them would only cost time.
if(HSAKMT_SANITIZE)
	target_compile_definitions(hsakmt-isa PRIVATE ISA_BASELINE_ONLY)
endif()
