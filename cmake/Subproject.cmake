# Inside a game's build, the checker is a build of its own. So it is optimized even when the game is
# not, takes none of the game's flags or sanitizers, and its targets cannot clash with the game's.
if(FOOTHOLD_RUNTIME_ONLY)
    return()
endif()

# That build is configured only when it is first needed, so say now what it would lack.
find_package(PkgConfig REQUIRED)
pkg_check_modules(foothold_checker_needs REQUIRED jansson libxxhash)

if(FOOTHOLD_ACORN)
    set(acorn_argument "-DFOOTHOLD_ACORN:PATH=${FOOTHOLD_ACORN}")
endif()

include(ExternalProject)
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
set(folder ${PROJECT_BINARY_DIR}/checker)
set(build_type ${FOOTHOLD_CHECKER_BUILD_TYPE})
string(TOUPPER "${build_type}" upper)
ExternalProject_Add(foothold_checker
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${folder}
    CMAKE_ARGS --log-level=WARNING --no-warn-unused-cli
    CMAKE_CACHE_ARGS -DFOOTHOLD_DEVELOP:BOOL=OFF -DFOOTHOLD_TILED:BOOL=OFF ${acorn_argument}
        -DCMAKE_C_COMPILER:FILEPATH=${CMAKE_C_COMPILER} "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
        -DCMAKE_BUILD_TYPE:STRING=${build_type} -DCMAKE_CONFIGURATION_TYPES:STRING=${build_type}
        # Otherwise CFLAGS and LDFLAGS, which are meant for the game, would apply.
        -DCMAKE_C_FLAGS:STRING= -DCMAKE_EXE_LINKER_FLAGS:STRING= -DCMAKE_MODULE_LINKER_FLAGS:STRING=
        -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_${upper}:PATH=${folder}
        -DCMAKE_LIBRARY_OUTPUT_DIRECTORY_${upper}:PATH=${folder}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target foothold --parallel ${jobs}
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${folder}/foothold
    INSTALL_COMMAND "")

add_executable(Foothold::foothold IMPORTED GLOBAL)
set_target_properties(Foothold::foothold PROPERTIES IMPORTED_LOCATION ${folder}/foothold)
add_dependencies(Foothold::foothold foothold_checker)
