# CPack runs this on the staged tree. For the archive, it adds the libraries that a bare system
# lacks, with their licences, and writes down what the system must still have.
if(CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
cmake_policy(VERSION 3.21)

set(top "${CPACK_TEMPORARY_DIRECTORY}")
set(parts "${top}/${CPACK_FOOTHOLD_PARTS}")
set(bundle "${top}/${CPACK_FOOTHOLD_BUNDLE}")
set(licences "${top}/${CPACK_FOOTHOLD_MANUAL}/bundled")

# These stay the system's. Our libraries are loaded into the user's engine, so they must share its
# glibc, and an older zlib or liblzma of ours would hide the one that the engine needs. GnuTLS is
# linked only by the server for a real browser, and comes with any browser.
set(left_to_system "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|z|lzma|gnutls)\\.so")

function(output_of result)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${ARGN}
        OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${output}" PARENT_SCOPE)
endfunction()

# copy_licence(<library's file> <result>): the result is the source package, with its version.
function(copy_licence library result)
    # dpkg knows a file by /lib or by /usr/lib, and these may be the same folder.
    string(REGEX REPLACE "^/usr/" "/" ending "${library}")
    output_of(owner dpkg-query --search "*${ending}")
    string(REGEX MATCH "^[^ ]+[^ :]" owner "${owner}")
    output_of(source dpkg-query --show "--showformat=\${source:Package} \${source:Version}" ${owner})
    string(REGEX REPLACE ":.*" "" package "${owner}")
    file(READ /usr/share/doc/${package}/copyright notice)
    file(WRITE "${licences}/${package}.copyright" "${notice}")
    # The notice only names the common licences. The LGPL in turn is written on top of the GPL.
    string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]" common "${notice}")
    foreach(licence IN LISTS common ITEMS /usr/share/common-licenses/GPL-3)
        cmake_path(GET licence FILENAME name)
        file(COPY_FILE ${licence} "${licences}/${name}")
    endforeach()
    set(${result} "${source}" PARENT_SCOPE)
endfunction()

foreach(part godot.so js.so love.so program.so pygame.so serve window)
    if(NOT EXISTS "${parts}/foothold-${part}")
        message(WARNING "The archive lacks foothold-${part}. See docs/install.md for what it needs.")
    endif()
endforeach()

# The window is left out: SDL must suit the machine's display and sound.
file(GLOB modules "${parts}/*.so")
file(GLOB programs "${top}/${CPACK_FOOTHOLD_PROGRAM}" "${parts}/foothold-serve")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${modules}
    PRE_EXCLUDE_REGEXES ${left_to_system} RESOLVED_DEPENDENCIES_VAR libraries)

file(MAKE_DIRECTORY "${bundle}")
set(rows "")
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" library)
    file(COPY_FILE "${library}" "${bundle}/${name}")
    copy_licence("${library}" source)
    string(APPEND rows "  ${name}: ${source}\n")
endforeach()

file(GLOB_RECURSE binaries "${top}/${CPACK_FOOTHOLD_PROGRAM}" "${parts}/*")
list(FILTER binaries INCLUDE REGEX "/(foothold[^/.]*|[^/]*\\.so[.0-9]*)$")
output_of(needs ${CPACK_OBJDUMP_EXECUTABLE} --private-headers ${binaries})
string(REGEX MATCHALL "GLIBC_[0-9.]+" versions "${needs}")
list(SORT versions COMPARE NATURAL)
list(POP_BACK versions glibc)
string(REPLACE "GLIBC_" "glibc " glibc "${glibc}")
output_of(system sh -c ". /etc/os-release && echo $PRETTY_NAME")

file(WRITE "${top}/README.txt" "\
Foothold ${CPACK_PACKAGE_VERSION}

Run ${CPACK_FOOTHOLD_PROGRAM}, or a link to it. This folder may be anywhere, and is never written to.
The manual begins at ${CPACK_FOOTHOLD_MANUAL}/README.md.

It needs ${glibc} or later, zlib and liblzma.

${CPACK_FOOTHOLD_BUNDLE} holds unchanged libraries from ${system},
which has their source in these packages. You may replace them, or delete them to use the system's.
Their licences are in ${CPACK_FOOTHOLD_MANUAL}/bundled.

${rows}")
message(STATUS "The archive needs ${glibc} or later")
