foothold_layer(target
    SOURCES game_info.c input_tree.c kinds.c target.c view.c
    USES checker_agent checker_project)

# Optional, since a build that has only the packages of version 0.1 must go on working.
pkg_check_modules(libdw IMPORTED_TARGET libdw libelf)
if(libdw_FOUND)
    target_sources(checker_target PRIVATE module/sources.c program/executable.c)
    target_link_libraries(checker_target PUBLIC PkgConfig::libdw)
else()
    message(STATUS "libdw was not found, so this foothold will not check programs, print "
        "backtraces or notice a stale module")
    target_sources(checker_target PRIVATE without_libdw.c)
endif()

add_subdirectory(local)
add_subdirectory(module)
add_subdirectory(browser)
add_subdirectory(remote)
add_subdirectory(engine)
add_subdirectory(godot)
add_subdirectory(love)
add_subdirectory(pygame)
add_subdirectory(program)
