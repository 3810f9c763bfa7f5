# heap.c replaces malloc, so it stays out of the harness that every suite links.
add_library(robustness OBJECT arguments.c calls.c footprint.c heap.c trial.c world.c)
target_link_libraries(robustness PUBLIC harness ${CMAKE_DL_LIBS})

foreach(name cancel fork lifetime misuse sweep)
	add_executable(robustness-${name} ${name}.c)
	target_link_libraries(robustness-${name} PRIVATE robustness)
	# Two of them have one thread and fork thousands of times, which is slow under ThreadSanitizer.
	if(NOT (HSAKMT_SANITIZE MATCHES thread AND name MATCHES "misuse|sweep"))
		add_test(NAME robustness-${name} COMMAND robustness-${name})
	endif()
endforeach()
target_compile_definitions(robustness-misuse PRIVATE
	PUBLIC_HEADER="${PROJECT_SOURCE_DIR}/include/hsakmt/hsakmt.h")

# It stands between the library and the simulator, where a sanitizer's larger frames would be too.
if(NOT HSAKMT_SANITIZE)
	add_executable(robustness-stack stack.c)
	target_link_libraries(robustness-stack PRIVATE robustness)
	add_test(NAME robustness-stack COMMAND robustness-stack)
endif()

add_library(robustness-plugin MODULE)
target_link_libraries(robustness-plugin PRIVATE hsakmt-objects)

# Not linked to the library, which it loads and unloads.
add_executable(robustness-reload reload.c)
target_link_libraries(robustness-reload PRIVATE check-main hsakmt-sim hsakmt-machines ${CMAKE_DL_LIBS})
target_compile_definitions(robustness-reload PRIVATE LIBRARY="$<TARGET_FILE:hsakmt>"
	PLUGIN="$<TARGET_FILE:robustness-plugin>")
add_dependencies(robustness-reload hsakmt robustness-plugin)
add_test(NAME robustness-reload COMMAND robustness-reload)
