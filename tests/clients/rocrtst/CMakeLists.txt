# AMD's rocrtst, from the source tree ROCR_SOURCE, for tools/amd-tests. AMD's own recipe needs a
# whole ROCm installation. Here the headers in include/ stand in for it, and the kernels are compiled
# for the one gfx target GPU.
cmake_minimum_required(VERSION 3.16)
project(rocrtst C CXX)

find_package(hsa-runtime64 REQUIRED)
set(rocrtst ${ROCR_SOURCE}/rocrtst)
set(stand_ins ${CMAKE_CURRENT_SOURCE_DIR}/include)

file(GLOB sources ${rocrtst}/common/*.cc ${rocrtst}/suites/*/*.cc)
file(GLOB gtest ${rocrtst}/gtest/src/gtest.cpp ${rocrtst}/gtest/src/gtest-*.cpp)
add_executable(rocrtst ${sources} ${gtest} give_way.c)
foreach(order scacq_screl scacquire relaxed screlease)
	target_link_options(rocrtst PRIVATE LINKER:--wrap=hsa_queue_cas_write_index_${order})
endforeach()
target_include_directories(rocrtst PRIVATE
	${stand_ins} ${rocrtst} ${rocrtst}/gtest ${rocrtst}/gtest/include)
target_compile_features(rocrtst PRIVATE cxx_std_17)
target_compile_definitions(rocrtst PRIVATE DEBUG LITTLEENDIAN_CPU=1)
set_source_files_properties(give_way.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_compile_options(rocrtst PRIVATE -w -fno-rtti -fms-extensions)
target_precompile_headers(rocrtst PRIVATE <cstdint> <algorithm> <iostream> <memory> <gtest/gtest.h>)
target_link_libraries(rocrtst hsa-runtime64::hsa-runtime64 hwloc numa pthread rt dl)

# The tests look for GPU/NAME_kernels.hsaco in the directory that they run in.
file(GLOB kernels ${rocrtst}/suites/test_common/kernels/*.cl)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${GPU})
string(REPLACE gfx 0x gpu_number ${GPU})
foreach(kernel ${kernels})
	get_filename_component(name ${kernel} NAME_WE)
	string(REGEX REPLACE "_kernels?$" "" name ${name})
	set(object ${GPU}/${name}_kernels.hsaco)
	add_custom_command(OUTPUT ${object} DEPENDS ${kernel} ${stand_ins}/device_library.cl
		COMMAND ${LLVM}/bin/clang -w -target amdgcn-amd-amdhsa -mcpu=${GPU} -cl-std=CL2.0
			-mcode-object-version=4 -nogpulib -DROCRTST_GPU=${gpu_number}
			-include ${stand_ins}/device_library.cl ${kernel} -o ${object})
	list(APPEND objects ${object})
endforeach()
add_custom_target(kernels ALL DEPENDS ${objects})
