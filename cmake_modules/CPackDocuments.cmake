# Run by cpack on the staged files: adds the licence, and what Debian's policy asks of each package.
set(stage ${CPACK_TEMPORARY_DIRECTORY})

function(compress file)
	execute_process(COMMAND gzip -9n ${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT CPACK_GENERATOR STREQUAL DEB)
	file(COPY ${CPACK_RESOURCE_FILE_LICENSE} DESTINATION ${stage})
	return()
endif()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component ${CPACK_COMPONENTS_ALL})
	set(documents ${stage}/${component}/usr/share/doc/hsakmt-${component})
	file(READ ${CPACK_RESOURCE_FILE_LICENSE} licence)
	file(WRITE ${documents}/copyright "${licence}")
	file(WRITE ${documents}/changelog
		"hsakmt-${component} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
		"  * See CHANGELOG.md in the source.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
	compress(${documents}/changelog)
endforeach()

file(GLOB_RECURSE pages ${stage}/hsakmt.1)
foreach(page ${pages})
	compress(${page})
endforeach()
execute_process(COMMAND chmod -R u+w,go=rX ${stage} COMMAND_ERROR_IS_FATAL ANY)
