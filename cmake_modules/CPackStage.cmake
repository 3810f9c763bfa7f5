# Run by cpack on the staged files: adds the licence, and what Debian's policy asks of each package.
set(stage ${CPACK_TEMPORARY_DIRECTORY})

function(run)
	execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(add_debian_documents component)
	set(documents ${stage}/${component}/usr/share/doc/hsakmt-${component})
	string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
	file(READ ${CPACK_RESOURCE_FILE_LICENSE} licence)
	file(WRITE ${documents}/copyright "${licence}")
	file(WRITE ${documents}/changelog
		"hsakmt-${component} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
		"  * See CHANGELOG.md in the source.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
	file(GLOB pages ${stage}/${component}/usr/share/man/*/*)
	run(gzip -9n ${documents}/changelog ${pages})
endfunction()

# Tells dpkg-shlibdeps what a package needs if it links the runtime's libraries. AMD's library has
# only the version node HSAKMT_1, so a program that uses no other may also run on libhsakmt1.
function(describe_libraries)
	set(ours "hsakmt-runtime (>= ${CPACK_PACKAGE_VERSION})")
	set(amds "libhsakmt1 (>= ${CPACK_HSAKMT_ROCM_RELEASE})")
	file(GLOB_RECURSE libraries ${stage}/runtime/*.so.?)
	foreach(library ${libraries})
		get_filename_component(soname ${library} NAME)
		string(REPLACE .so. " " name_and_version ${soname})
		if(soname STREQUAL libhsakmt.so.1)
			set(otherwise " | ${amds}")
		else()
			set(otherwise "")
		endif()
		string(APPEND shlibs "${name_and_version} ${ours}${otherwise}\n")
		string(APPEND symbols "${soname} hsakmt-runtime #MINVER#${otherwise}\n"
			"| hsakmt-runtime #MINVER#\n* Build-Depends-Package: hsakmt-dev\n")

		# dpkg gives a version node's own symbol that version, and the others without one "Base".
		execute_process(COMMAND nm -D --defined-only --format=just-symbols ${library}
			OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
		string(REGEX MATCHALL "[^\n]+" entries "${listing}")
		list(TRANSFORM entries REPLACE "^([A-Z][^@]*)$" "\\1@\\1")
		list(TRANSFORM entries REPLACE "^([^@]+)$" "\\1@Base")
		list(TRANSFORM entries REPLACE "^([^@]+)@+(.+)$" " \\1@\\2 ${CPACK_PACKAGE_VERSION}")
		list(TRANSFORM entries APPEND " 1" REGEX "@HSAKMT_([^1]|1[^ ])")
		list(JOIN entries \n entries)
		string(APPEND symbols "${entries}\n")
	endforeach()
	file(WRITE ${CPACK_HSAKMT_CONTROL_DIRECTORY}/shlibs "${shlibs}")
	file(WRITE ${CPACK_HSAKMT_CONTROL_DIRECTORY}/symbols "${symbols}")
	file(WRITE ${CPACK_HSAKMT_CONTROL_DIRECTORY}/triggers "activate-noawait ldconfig\n")
endfunction()

if(CPACK_GENERATOR STREQUAL DEB)
	foreach(component ${CPACK_COMPONENTS_ALL})
		add_debian_documents(${component})
	endforeach()
	describe_libraries()
elseif(CPACK_GENERATOR STREQUAL RPM)
	file(COPY ${CPACK_RESOURCE_FILE_LICENSE} DESTINATION ${stage}/runtime/usr/share/licenses/hsakmt)
else()
	file(COPY ${CPACK_RESOURCE_FILE_LICENSE} DESTINATION ${stage})
endif()
run(chmod -R u+w,go=rX ${stage})
