# Finds acorn, the JavaScript parser that goes inside the engine. If it is there, this sets
# acorn_script to its code and acorn_license to its licence.

find_path(FOOTHOLD_ACORN dist/acorn.js
    PATHS /usr/share/nodejs /usr/lib/node_modules /usr/local/lib/node_modules
        ${PROJECT_SOURCE_DIR}/node_modules
    PATH_SUFFIXES acorn NO_DEFAULT_PATH
    DOC "The folder of the npm package acorn, 8.8 or later")
if(NOT FOOTHOLD_ACORN)
    message(STATUS "acorn was not found: no JavaScript games (see docs/javascript.md)")
    return()
endif()

# Debian keeps the licence apart from the package.
find_file(acorn_license NAMES LICENSE copyright
    PATHS ${FOOTHOLD_ACORN} /usr/share/doc/node-acorn NO_DEFAULT_PATH NO_CACHE)
set(acorn_script ${FOOTHOLD_ACORN}/dist/acorn.js)
if(NOT EXISTS ${acorn_script} OR NOT acorn_license)
    message(FATAL_ERROR "FOOTHOLD_ACORN is ${FOOTHOLD_ACORN}, which lacks dist/acorn.js or LICENSE")
endif()
