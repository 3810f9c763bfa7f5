# These run shells and other outside programs on the simulator, which a sanitized one cannot serve.
set(names capture doctor machines pasted run selftest sim topology usage)
find_program(HIPCC hipcc)
find_program(LLVM_MC llvm-mc-19)
find_program(LSTOPO lstopo-no-graphics)
find_program(ROCM_SMI rocm-smi)
if(HIPCC OR HSAKMT_WERROR)
	list(APPEND names hip)
endif()
if(LLVM_MC OR HSAKMT_WERROR)
	list(APPEND names kernel)
endif()
if((LSTOPO AND ROCM_SMI) OR HSAKMT_WERROR)
	list(APPEND names tools)
endif()

add_library(command-faults MODULE faults.c)
target_link_libraries(command-faults PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(command-faults PROPERTIES C_VISIBILITY_PRESET default)

set(environment HSAKMT=$<TARGET_FILE:hsakmt-cli> LIBRARY=$<TARGET_FILE:hsakmt>
	CC=${CMAKE_C_COMPILER} FAULTS=$<TARGET_FILE:command-faults> LLVM_MC=${LLVM_MC})
foreach(name ${names})
	add_test(NAME command-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
	set_tests_properties(command-${name} PROPERTIES LABELS clients TIMEOUT 300
		ENVIRONMENT "${environment}")
endforeach()
