# Finds QuickJS's static library, in the system, in CMAKE_PREFIX_PATH or where ./dev puts it, and
# defines the target QuickJS::QuickJS if it suits. Everything but JavaScript games builds without.

set(quickjs_hints ${PROJECT_SOURCE_DIR}/build/deps/quickjs)
find_path(QUICKJS_INCLUDE_DIR quickjs/quickjs.h HINTS ${quickjs_hints}/include)
find_library(QUICKJS_LIBRARY libquickjs.a HINTS ${quickjs_hints}/lib PATH_SUFFIXES quickjs)

if(NOT QUICKJS_INCLUDE_DIR OR NOT QUICKJS_LIBRARY)
    message(STATUS "QuickJS was not found: no JavaScript games (see docs/javascript.md)")
    return()
endif()

# quickjs_probe(<result> <function> <link option>...): whether the function is declared and links.
function(quickjs_probe result function)
    set(probe ${CMAKE_CURRENT_BINARY_DIR}/${result})
    file(WRITE ${probe}.c "#include <quickjs/quickjs.h>\n"
        "void (*volatile needed)(void) = (void (*)(void))${function};\n"
        "int main(void) { return 0; }\n")
    try_compile(${result} ${probe} ${probe}.c
        CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${QUICKJS_INCLUDE_DIR}"
        COMPILE_DEFINITIONS -fPIC
        LINK_LIBRARIES ${QUICKJS_LIBRARY} m ${ARGN})
endfunction()

# The header has no version. JS_PromiseState came with top-level await, which games' modules use.
quickjs_probe(quickjs_is_recent JS_PromiseState)
# A distribution may have compiled it for executables only.
quickjs_probe(quickjs_links JS_NewRuntime -shared -Wl,--exclude-libs,ALL)

if(quickjs_is_recent AND quickjs_links)
    add_library(QuickJS::QuickJS STATIC IMPORTED)
    set_target_properties(QuickJS::QuickJS PROPERTIES
        IMPORTED_LOCATION ${QUICKJS_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${QUICKJS_INCLUDE_DIR}
        INTERFACE_LINK_OPTIONS LINKER:--exclude-libs,ALL)
    return()
endif()

set(quickjs_fault "is too old")
if(quickjs_is_recent)
    set(quickjs_fault "cannot be linked into a module")
endif()
message(WARNING "This QuickJS ${quickjs_fault}, so the build will not run JavaScript games:\n"
    "  ${QUICKJS_LIBRARY}\n"
    "They need QuickJS 2024-01-13 or later, compiled with -fPIC. Install conda-forge's quickjs and "
    "put its prefix in CMAKE_PREFIX_PATH, or run ./dev build with micromamba on the PATH.")
# So that the next configuration looks again.
unset(QUICKJS_INCLUDE_DIR CACHE)
unset(QUICKJS_LIBRARY CACHE)
