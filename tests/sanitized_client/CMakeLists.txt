# Only where the library has no sanitizer of its own, and the toolchain has this one.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_compiles("#include <gnu/libc-version.h>\nint main(void) { return 0; }" HAVE_TSAN)
if(HSAKMT_SANITIZE OR HSAKMT_COVERAGE OR CMAKE_CROSSCOMPILING OR NOT HAVE_TSAN)
	return()
endif()

add_executable(sanitized-client threads.c)
target_compile_options(sanitized-client PRIVATE -fsanitize=thread)
target_link_options(sanitized-client PRIVATE -fsanitize=thread)
target_link_libraries(sanitized-client PRIVATE hsakmt Threads::Threads)
add_test(NAME sanitized-client
	COMMAND hsakmt-cli sim --machine mi300x-x8 -- $<TARGET_FILE:sanitized-client>)
