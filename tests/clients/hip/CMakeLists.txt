# HIP programs, built by the system's hipcc.
find_program(HIPCC hipcc)
find_file(HIP_VERSION_HEADER hip/hip_version.h)
require(HIPCC hipcc)
require(HIP_VERSION_HEADER "HIP's headers")

set(HIP_GPUS gfx90a gfx900 CACHE STRING "The GPUs on which HIP programs are tested")
separate_arguments(HIP_GPUS)
list(TRANSFORM HIP_GPUS PREPEND --offload-arch= OUTPUT_VARIABLE offload)
file(GLOB sources CONFIGURE_DEPENDS *.hip)
foreach(program vector_add programs)
	add_custom_command(OUTPUT ${program} DEPENDS ${sources}
		COMMAND ${HIPCC} -O2 -std=c++17 -Wall ${offload}
			${CMAKE_CURRENT_SOURCE_DIR}/${program}.hip -o ${program})
endforeach()
add_custom_target(hip-programs ALL DEPENDS vector_add programs)

function(add_hip_test name machine)
	add_client_test(hip-${name}-${machine} MACHINE ${machine} COMMAND ${ARGN})
endfunction()

foreach(machine ${HIP_GPUS})
	add_hip_test(vector-add ${machine} ./vector_add)
	add_hip_test(kernels ${machine} ./programs histograms reduction float-matrices
		double-matrices float-maths double-maths scratch)
	add_hip_test(memory ${machine} ./programs copies rectangles fills pinned registered managed
		streams)
	add_hip_test(out-of-bounds ${machine} ./programs out-of-bounds FAILS)
endforeach()
if(gfx942 IN_LIST HIP_GPUS)
	add_hip_test(peer gfx942-x2 ./programs peer)
	add_hip_test(trap gfx942 ./programs trap FAILS)
	foreach(machine mi300x-x8 mi300x-cpx)
		add_hip_test(kernels ${machine} ./programs histograms scratch)
	endforeach()
endif()

# These are the same on every gfx9, so gfx90a stands for that generation.
file(STRINGS ${HIP_VERSION_HEADER} hip_5 REGEX "define HIP_VERSION_MAJOR 5$")
set(machines ${HIP_GPUS})
list(FILTER machines INCLUDE REGEX "gfx90a|gfx11")
foreach(machine ${machines})
	foreach(name no-images cooperative printf graphs captured-graph host-callbacks
		stream-ordered device-heap one-buffer second-process)
		add_hip_test(${name} ${machine} ./programs ${name})
	endforeach()
	# HIP 5 declares these calls, and refuses them.
	if(NOT hip_5)
		add_hip_test(virtual-memory ${machine} ./programs virtual-memory)
	endif()
	add_hip_test(second-process-dkms ${machine} ./programs second-process DRIVER dkms)
	add_hip_test(unmodelled-opcode ${machine} ./programs unmodelled-opcode FAILS)
	add_hip_test(trap ${machine} ./programs trap FAILS)
endforeach()
if(gfx90a IN_LIST HIP_GPUS)
	add_hip_test(peer gfx90a-x2 ./programs peer)
	# Only AMD's own driver has links between GPUs over PCIe.
	add_hip_test(peer gfx90a-pcie-x2 ./programs peer DRIVER dkms)
	add_client_script(hip-seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds.sh)
endif()
