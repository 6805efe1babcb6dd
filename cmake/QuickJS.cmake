# Finds QuickJS's static library, in the system, in CMAKE_PREFIX_PATH or where ./dev puts it, and
# defines the target QuickJS::QuickJS if it can be linked into a module.

set(quickjs_hints ${PROJECT_SOURCE_DIR}/build/deps/quickjs)
find_path(QUICKJS_INCLUDE_DIR quickjs/quickjs.h HINTS ${quickjs_hints}/include)
find_library(QUICKJS_LIBRARY libquickjs.a HINTS ${quickjs_hints}/lib PATH_SUFFIXES quickjs)

if(QUICKJS_INCLUDE_DIR AND QUICKJS_LIBRARY)
    # A distribution may have compiled it for executables only.
    set(quickjs_probe ${CMAKE_CURRENT_BINARY_DIR}/quickjs_probe.c)
    file(WRITE ${quickjs_probe}
        "void *JS_NewRuntime(void);\nint main(void) { return !JS_NewRuntime(); }\n")
    try_compile(quickjs_links ${CMAKE_CURRENT_BINARY_DIR}/quickjs_probe ${quickjs_probe}
        CMAKE_FLAGS -DCMAKE_POSITION_INDEPENDENT_CODE=ON
        LINK_LIBRARIES ${QUICKJS_LIBRARY} m -shared -Wl,--exclude-libs,ALL)
endif()

if(quickjs_links)
    add_library(QuickJS::QuickJS STATIC IMPORTED)
    set_target_properties(QuickJS::QuickJS PROPERTIES
        IMPORTED_LOCATION ${QUICKJS_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${QUICKJS_INCLUDE_DIR}
        INTERFACE_LINK_OPTIONS LINKER:--exclude-libs,ALL)
elseif(QUICKJS_INCLUDE_DIR AND QUICKJS_LIBRARY)
    message(STATUS "${QUICKJS_LIBRARY} cannot be linked into a module: no JavaScript games")
    unset(QUICKJS_INCLUDE_DIR CACHE)
    unset(QUICKJS_LIBRARY CACHE)
else()
    message(STATUS "QuickJS was not found: no JavaScript games (see docs/javascript.md)")
endif()
