add_subdirectory(isa)

file(GLOB sources CONFIGURE_DEPENDS base/*.c)
add_library(hsakmt-sim-base STATIC ${sources})
target_include_directories(hsakmt-sim-base PUBLIC .)
target_link_libraries(hsakmt-sim-base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS preload/*.c control/*.c kfd/*.c drm/*.c engine/*.c mm/*.c)
add_library(hsakmt-sim SHARED ${sources} machine/denials.c machine/hardware.c machine/properties.c)
target_include_directories(hsakmt-sim PUBLIC . PRIVATE ${DRM_INCLUDE_DIRS})
target_link_libraries(hsakmt-sim PRIVATE hsakmt-isa hsakmt-sim-base m)
# It defines both the plain and the fortified entry points, so libc's headers must not rename them.
# Like the kernel that it stands for, it is not ThreadSanitizer's business.
foreach(target hsakmt-sim hsakmt-sim-base)
	target_compile_options(${target} PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS
		-fno-sanitize=thread -ftls-model=initial-exec)
endforeach()
set_target_properties(hsakmt-sim PROPERTIES
	LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt)
install(TARGETS hsakmt-sim LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt COMPONENT tools)

add_subdirectory(virtio)
