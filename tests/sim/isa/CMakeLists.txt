# The shader interpreter on its own, with LLVM as assembler, disassembler and compiler.
if(HSAKMT_SANITIZE MATCHES thread) # which sees nothing of the simulator
	return()
endif()
find_program(LLVM_CONFIG llvm-config-19)
if(NOT LLVM_CONFIG)
	if(HSAKMT_WERROR)
		message(FATAL_ERROR "The interpreter's tests need LLVM 19")
	endif()
	message(WARNING "LLVM 19 is missing, so the interpreter's tests are left out")
	return()
endif()
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm
	OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(LLVM_LIBRARY LLVM PATHS ${llvm}/lib NO_DEFAULT_PATH)

add_library(isa-rig STATIC rig.c toolchain.c)
target_include_directories(isa-rig SYSTEM PUBLIC ${llvm}/include)
target_link_libraries(isa-rig PUBLIC check-main hsakmt-isa ${LLVM_LIBRARY})

add_executable(isa-decoder decoder.c families.c print.c)
add_executable(isa-instructions instructions.c)
add_executable(isa-opcodes opcodes.c)
add_executable(isa-matrices matrices.c)
add_executable(isa-gfx942 gfx942.c)
add_executable(isa-gfx11 gfx11.c)
add_executable(isa-dispatch dispatch.c)
add_executable(isa-expressions expressions.c generate.c)
target_compile_definitions(isa-expressions PRIVATE CLANG="${llvm}/bin/clang"
	SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(isa-expressions PRIVATE ${CMAKE_DL_LIBS})

add_executable(isa-threads threads.c toolchain.c)
target_include_directories(isa-threads SYSTEM PRIVATE ${llvm}/include)
target_link_libraries(isa-threads PRIVATE harness ${LLVM_LIBRARY})
add_test(NAME isa-threads COMMAND isa-threads)
set_tests_properties(isa-threads PROPERTIES ENVIRONMENT HSAKMT_SIM_THREADS=4)

foreach(suite decoder instructions opcodes matrices gfx942 gfx11 dispatch expressions)
	target_link_libraries(isa-${suite} PRIVATE isa-rig)
	add_test(NAME isa-${suite} COMMAND isa-${suite})
endforeach()
set_tests_properties(isa-expressions PROPERTIES LABELS clients)

find_library(ZSTD_LIBRARY zstd)
if(ZSTD_LIBRARY)
	add_executable(isa-survey survey.c toolchain.c)
	target_include_directories(isa-survey SYSTEM PRIVATE ${llvm}/include)
	target_link_libraries(isa-survey PRIVATE hsakmt-isa PkgConfig::CHECK ${LLVM_LIBRARY} ${ZSTD_LIBRARY})
	add_test(NAME isa-survey
		COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/survey.sh $<TARGET_FILE:isa-survey> ${llvm}/bin)
endif()

# The core knows no instruction set.
add_test(NAME isa-layers COMMAND sh -c "grep -r 'include \"isa/gfx' core common; test $? = 1"
	WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tools/sim/isa)
