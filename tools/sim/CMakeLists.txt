add_subdirectory(isa)

file(GLOB sources CONFIGURE_DEPENDS preload/*.c driver/*.c engine/*.c)

add_library(hsakmt-sim SHARED ${sources})
target_include_directories(hsakmt-sim PUBLIC . PRIVATE ${DRM_INCLUDE_DIRS})
target_link_libraries(hsakmt-sim PRIVATE hsakmt-isa Threads::Threads ${CMAKE_DL_LIBS} m)
# It defines both the plain and the fortified entry points, so libc's headers must not rename them.
# Like the kernel that it stands for, it is not ThreadSanitizer's business.
target_compile_options(hsakmt-sim PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS
	-fno-sanitize=thread -ftls-model=initial-exec)
set_target_properties(hsakmt-sim PROPERTIES
	LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt)
install(TARGETS hsakmt-sim LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt COMPONENT tools)
