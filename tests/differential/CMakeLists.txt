# .ci/compare/memory runs this on two libraries.
add_executable(random-memory random_memory.c)
target_include_directories(random-memory PRIVATE ..)
target_link_libraries(random-memory PRIVATE hsakmt-sim hsakmt)
