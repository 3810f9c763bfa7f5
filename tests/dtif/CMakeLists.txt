add_executable(dtif dtif.c)
target_link_libraries(dtif PRIVATE harness ${CMAKE_DL_LIBS})
target_compile_definitions(dtif PRIVATE LIBRARY="$<TARGET_FILE:hsakmt-dtif>")
add_dependencies(dtif hsakmt-dtif)
add_test(NAME dtif COMMAND dtif)

# The script "measure" runs this.
if(TARGET rocr-client)
	add_executable(dtif-cost cost.c)
	target_include_directories(dtif-cost PRIVATE ..)
	target_link_libraries(dtif-cost PRIVATE rocr-client Threads::Threads)
endif()
