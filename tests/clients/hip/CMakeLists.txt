# HIP programs, built by the system's hipcc and run on its HIP and ROCr over this library.
find_program(HIPCC hipcc)
if(HSAKMT_SANITIZE)
	return()
elseif(NOT HIPCC)
	if(HSAKMT_WERROR)
		message(FATAL_ERROR "The HIP programs need hipcc")
	endif()
	message(WARNING "hipcc is missing, so the HIP programs are left out")
	return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.hip)
foreach(program vector_add programs)
	add_custom_command(OUTPUT ${program} DEPENDS ${sources}
		COMMAND ${HIPCC} -O2 -std=c++17 -Wall --offload-arch=gfx90a --offload-arch=gfx900
			${CMAKE_CURRENT_SOURCE_DIR}/${program}.hip -o ${program})
endforeach()
add_custom_target(hip-programs ALL DEPENDS vector_add programs)

function(add_hip_test name machine)
	cmake_parse_arguments(test "FAILS" "DRIVER" "" ${ARGN})
	if(test_DRIVER)
		set(driver --driver ${test_DRIVER})
	endif()
	if(test_FAILS)
		set(wrapper ${CMAKE_CURRENT_SOURCE_DIR}/expect-report)
	endif()
	add_test(NAME hip-${name}-${machine} COMMAND ${wrapper} $<TARGET_FILE:hsakmt-cli> sim
		--machine ${machine} ${driver} ${test_UNPARSED_ARGUMENTS})
	set_tests_properties(hip-${name}-${machine} PROPERTIES LABELS clients TIMEOUT 120)
endfunction()

foreach(machine gfx90a gfx900)
	add_hip_test(vector-add ${machine} ./vector_add)
	add_hip_test(kernels ${machine} ./programs histograms reduction float-matrices
		double-matrices float-maths double-maths scratch)
	add_hip_test(memory ${machine} ./programs copies rectangles fills pinned registered managed
		streams)
	add_hip_test(out-of-bounds ${machine} ./programs out-of-bounds FAILS)
endforeach()
add_hip_test(cooperative gfx90a ./programs cooperative)
add_hip_test(printf gfx90a ./programs printf)
set_tests_properties(hip-printf-gfx90a PROPERTIES
	PASS_REGULAR_EXPRESSION "work-item 70 says hello\nprintf: finished")
add_hip_test(peer gfx90a-x2 ./programs peer)
# Only AMD's own driver has IPC handles, and links between GPUs over PCIe.
add_hip_test(second-process gfx90a ./programs second-process DRIVER dkms)
add_hip_test(peer gfx90a-pcie-x2 ./programs peer DRIVER dkms)
add_hip_test(unmodelled-opcode gfx90a ./programs unmodelled-opcode FAILS)
add_hip_test(trap gfx90a ./programs trap FAILS)
