# cmake -DROOT=<tree> -DCOMPILER=<name> -DLEVEL=<-On> -DPROGRAM=<to build> -P pinned.cmake
#
# If this hash moves, the runtime moves bodies differently, and users' saved routes may stop winning.
set(pinned 2b5b7b052f912de0)

file(GLOB runtime ${ROOT}/src/runtime/*.c)
execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${COMPILER} -std=c11 ${LEVEL} -ffp-contract=off -I${ROOT}/include ${runtime}
        ${ROOT}/tests/runtime/pinned.c -o ${PROGRAM})
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${PROGRAM} OUTPUT_VARIABLE hash)
if(NOT hash STREQUAL pinned)
    message(FATAL_ERROR "${COMPILER} ${LEVEL} gives the hash ${hash}, not ${pinned}")
endif()
