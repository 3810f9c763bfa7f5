# The fuzzers need clang, whatever builds the rest, so their script compiles them.
# This target only holds their sources to the project's warnings and lint.
add_library(fuzz-sources OBJECT cpuinfo.c entry.c override.c sysfs.c)
target_include_directories(fuzz-sources PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${CMAKE_CURRENT_BINARY_DIR}/work)
set_tests_properties(fuzz PROPERTIES LABELS clients)
