# AMD's kfdtest, from the source tree ROCR_SOURCE, for tools/amd-tests. AMD's own recipe links AMD's
# thunk statically; this one links HSAKMT_LIBRARY, which is installed in HSAKMT_PREFIX.
#
# With AMDS_HEADERS it is compiled as AMD compiles it, and kfdtest-amd is the same program on AMD's
# thunk.
cmake_minimum_required(VERSION 3.16)
project(kfdtest C CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(drm REQUIRED IMPORTED_TARGET libdrm libdrm_amdgpu)
set(thunk ${ROCR_SOURCE}/libhsakmt)
set(kfdtest ${thunk}/tests/kfdtest)
add_compile_options(-w)

file(GLOB sources ${kfdtest}/src/*.cpp)
add_library(tests OBJECT ${sources} ${kfdtest}/gtest-1.6.0/gtest-all.cpp no_commands.c)
if(NOT AMDS_HEADERS)
	target_include_directories(tests PRIVATE ${HSAKMT_PREFIX}/include)
endif()
target_include_directories(tests PRIVATE
	${thunk}/include ${kfdtest}/include ${kfdtest}/gtest-1.6.0 ${LLVM}/include)
target_compile_features(tests PRIVATE cxx_std_17)
target_precompile_headers(tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${kfdtest}/src/KFDTestUtil.hpp>")
set_property(SOURCE ${kfdtest}/gtest-1.6.0/gtest-all.cpp no_commands.c
	PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_link_directories(tests PUBLIC ${LLVM}/lib)
target_link_libraries(tests PUBLIC PkgConfig::drm -lLLVM numa pthread rt m)

add_executable(kfdtest)
target_link_libraries(kfdtest tests ${HSAKMT_LIBRARY})

if(AMDS_HEADERS)
	# AMD's version script leaves out functions that kfdtest calls.
	file(GLOB sources ${thunk}/src/*.c)
	add_library(hsakmt SHARED ${sources})
	set_property(TARGET hsakmt PROPERTY SOVERSION 1)
	target_include_directories(hsakmt PRIVATE ${thunk}/include ${thunk}/src)
	target_compile_definitions(hsakmt PRIVATE HAVE_MEMFD_CREATE=1)
	target_link_libraries(hsakmt PRIVATE PkgConfig::drm numa pthread rt dl)

	add_executable(kfdtest-amd)
	target_link_libraries(kfdtest-amd tests hsakmt)
endif()
