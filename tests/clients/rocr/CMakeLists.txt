# HSA programs on the distribution's ROCr. .ci/compare/rocr runs them, and vmem.c, on ROCr 1.18.
find_library(HSA_RUNTIME hsa-runtime64)
find_program(GPU_CLANG NAMES clang-19 clang-15)
if(NOT HSA_RUNTIME OR NOT GPU_CLANG)
	if(HSAKMT_WERROR)
		message(FATAL_ERROR "The HSA programs need ROCr and clang")
	endif()
	message(WARNING "ROCr or clang is missing, so the HSA programs are left out")
	return()
endif()

set(kernels ${CMAKE_CURRENT_BINARY_DIR}/kernels.hsaco)
add_custom_command(OUTPUT ${kernels} DEPENDS kernels.cl
	COMMAND ${GPU_CLANG} -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -mcode-object-version=4
		-nogpulib ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl -o ${kernels})
add_custom_target(rocr-kernels ALL DEPENDS ${kernels})

add_library(rocr-client STATIC client.c)
target_link_libraries(rocr-client PUBLIC ${HSA_RUNTIME})
foreach(name copy dispatch share)
	add_executable(rocr-${name} ${name}.c)
	target_link_libraries(rocr-${name} PRIVATE rocr-client)
endforeach()

foreach(driver 1.11 1.17 dkms)
	set(sim $<TARGET_FILE:hsakmt-cli> sim --machine gfx90a-x2 --driver ${driver})
	add_test(NAME rocr-copy-${driver} COMMAND ${sim} $<TARGET_FILE:rocr-copy>)
	add_test(NAME rocr-dispatch-${driver} COMMAND ${sim} $<TARGET_FILE:rocr-dispatch> ${kernels})
	add_test(NAME rocr-fault-${driver} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect-fault
		${sim} $<TARGET_FILE:rocr-dispatch> ${kernels} overrun)
endforeach()
# This ROCr shares memory through ioctls that only AMD's driver has.
add_test(NAME rocr-share-dkms COMMAND ${sim} $<TARGET_FILE:rocr-share>)

get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES LABELS clients TIMEOUT 60)
