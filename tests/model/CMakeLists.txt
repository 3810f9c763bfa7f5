add_library(sample-model MODULE sample_model.c)
target_link_libraries(sample-model PRIVATE Threads::Threads)
set_target_properties(sample-model PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Without the simulator: a model needs no driver at all.
add_executable(model model.c)
target_link_libraries(model PRIVATE check-main hsakmt hsakmt-machines Threads::Threads
	${CMAKE_DL_LIBS})
target_compile_definitions(model PRIVATE SAMPLE_MODEL="$<TARGET_FILE:sample-model>")
add_dependencies(model sample-model)
add_test(NAME model COMMAND model)
