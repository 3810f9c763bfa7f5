# Programs that call ROCr directly.
find_library(HSA_RUNTIME hsa-runtime64)
find_path(HSA_INCLUDE hsa/hsa_ext_amd.h)
find_program(GPU_CLANG NAMES clang-19 clang-21 clang-22 clang-17 clang-15 clang)
require(HSA_RUNTIME ROCr)
require(HSA_INCLUDE "ROCr's headers")
require(GPU_CLANG clang)

set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels.hsaco)
add_custom_command(OUTPUT ${kernels} DEPENDS kernels.cl
	COMMAND ${GPU_CLANG} -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=4
		-nogpulib ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl -o ${kernels})
add_custom_target(rocr-programs ALL DEPENDS ${kernels})

# ROCm 6.1's is 1.13, which has virtual memory. Later ones can also share through dma-bufs.
get_filename_component(file ${HSA_RUNTIME} REALPATH)
string(REGEX REPLACE ".*\\.so\\.(1\\.[0-9]+).*" \\1 version ${file})
set(programs copy dispatch share)
if(version VERSION_GREATER_EQUAL 1.13)
	list(APPEND programs vmem)
endif()

add_library(rocr-client STATIC client.c)
target_include_directories(rocr-client SYSTEM PUBLIC ${HSA_INCLUDE})
target_link_libraries(rocr-client PUBLIC ${HSA_RUNTIME})
foreach(name ${programs})
	add_executable(rocr-${name} ${name}.c)
	target_link_libraries(rocr-${name} PRIVATE rocr-client)
	add_dependencies(rocr-programs rocr-${name})
endforeach()

function(add_rocr_test name driver)
	add_client_test(rocr-${name}-${driver} MACHINE gfx90a-x2 DRIVER ${driver} ${ARGN})
endfunction()

foreach(driver 1.11 1.17 dkms)
	add_rocr_test(copy ${driver} COMMAND ./rocr-copy)
	add_rocr_test(dispatch ${driver} COMMAND ./rocr-dispatch ${kernels})
	add_rocr_test(fault ${driver} FAILS COMMAND ./rocr-dispatch ${kernels} overrun)
	# Both export buffers, which Linux 6.1 cannot do.
	if(version VERSION_GREATER_EQUAL 1.13 AND NOT driver STREQUAL 1.11)
		add_rocr_test(vmem ${driver} COMMAND ./rocr-vmem)
	endif()
	if(version VERSION_GREATER 1.13 AND NOT driver STREQUAL 1.11)
		add_rocr_test(share-dma-buf ${driver} ENVIRONMENT HSA_ENABLE_IPC_MODE_LEGACY=0
			COMMAND ./rocr-share)
	endif()
endforeach()
# ROCr 1.18 follows a null pointer when it attaches to a signal, before it calls its thunk.
if(NOT version VERSION_EQUAL 1.18)
	set(with_signal signal)
endif()
foreach(driver 1.17 dkms)
	add_rocr_test(share ${driver} ENVIRONMENT HSA_ENABLE_IPC_MODE_LEGACY=1
		COMMAND ./rocr-share ${with_signal})
endforeach()
add_rocr_test(copy-by-kernels dkms ENVIRONMENT HSA_ENABLE_SDMA=0 COMMAND ./rocr-copy)
add_rocr_test(lent-scratch dkms ENVIRONMENT HSA_SCRATCH_SINGLE_LIMIT=1024
	COMMAND ./rocr-dispatch ${kernels})
