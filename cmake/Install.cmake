# What `cmake --install` puts where.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Foothold)

# install_targets(<export set> <name>...): each target foothold_<name>, as Foothold::<name>.
function(install_targets export)
    foreach(name IN LISTS ARGN)
        set_target_properties(foothold_${name} PROPERTIES EXPORT_NAME ${name})
        install(TARGETS foothold_${name} EXPORT ${export}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endforeach()
    install(EXPORT ${export} NAMESPACE Foothold:: DESTINATION ${package_folder})
endfunction()

# The paths in a .pc file start from its own folder, so that the tree can be moved.
function(install_pkg_config name summary requires libraries)
    set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH to_headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/foothold.pc.in ${staged}/${name}.pc @ONLY)
    install(FILES ${staged}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(TARGET foothold)
    install(TARGETS foothold EXPORT FootholdTargets)
    set(manual ${staged}/foothold.1)
    add_custom_command(OUTPUT ${manual}
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:foothold> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${PROJECT_SOURCE_DIR}/docs/foothold.1.in -DOUTPUT=${manual}
            -P ${PROJECT_SOURCE_DIR}/cmake/WriteManPage.cmake
        DEPENDS foothold docs/foothold.1.in cmake/WriteManPage.cmake
        VERBATIM)
    add_custom_target(man_page ALL DEPENDS ${manual})
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install_targets(FootholdTargets game runtime)
install_pkg_config(foothold "The game contract and the runtime" "" "-lfoothold")
install(DIRECTORY include/foothold TYPE INCLUDE)
if(TARGET foothold_tiled)
    install_targets(FootholdTiledTargets tiled)
    list(JOIN foothold_tiled_packages " " tiled_packages)
    install_pkg_config(foothold-tiled "The reader of Tiled maps" "${tiled_packages}"
        "-lfoothold_tiled -lm")
endif()

configure_file(cmake/FootholdConfig.cmake.in ${staged}/FootholdConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/FootholdConfigVersion.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/FootholdConfig.cmake ${staged}/FootholdConfigVersion.cmake
    cmake/FootholdAddGame.cmake DESTINATION ${package_folder})

# look_in_bundle(<target> <folder>): has a target that is installed in <folder> look first where the
# archive keeps its libraries. Other installations have no such place, and use the system's.
function(look_in_bundle target folder)
    cmake_path(RELATIVE_PATH bundle_folder BASE_DIRECTORY ${folder} OUTPUT_VARIABLE way)
    # A path that changed on installing would be padded with empty entries, which mean the current
    # folder.
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${way}"
        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
    # DT_RPATH, unlike DT_RUNPATH, also serves the bundled libraries' own needs, and goes before
    # LD_LIBRARY_PATH. libdw works only with the libelf of its own release.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()

# The program looks here for its optional parts, whatever CMAKE_INSTALL_LIBDIR is.
cmake_path(SET parts_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/foothold)
set(bundle_folder ${parts_folder}/bundled)
if(TARGET foothold)
    look_in_bundle(foothold ${CMAKE_INSTALL_BINDIR})
endif()
get_property(engine_libraries GLOBAL PROPERTY foothold_engine_libraries)
foreach(part ${engine_libraries} foothold-js foothold-serve)
    if(TARGET ${part})
        install(TARGETS ${part} DESTINATION ${parts_folder})
        look_in_bundle(${part} ${parts_folder})
    endif()
endforeach()
if(TARGET foothold-window)
    install(TARGETS foothold-window DESTINATION ${parts_folder})
endif()

# add_notice(<heading> <header>): the comment of a C header that holds its copyright.
function(add_notice heading header)
    file(READ ${header} content)
    if(NOT content MATCHES "\n ?\\* (Copyright [^/]*(/[^\n][^/]*)*)/\n")
        message(FATAL_ERROR "${header} has no copyright notice where one was expected")
    endif()
    string(REGEX REPLACE "\n ?\\*+ ?" "\n" notice "${CMAKE_MATCH_1}")
    set(notices "${notices}\n${heading}:\n\n${notice}" PARENT_SCOPE)
endfunction()

# The licences of what is linked statically ask that their notices go along.
file(READ LICENSE notices)
if(TARGET foothold-js)
    add_notice("foothold-js.so contains QuickJS" ${QUICKJS_INCLUDE_DIR}/quickjs/quickjs.h)
    file(READ ${acorn_license} notice)
    string(APPEND notices "\nfoothold-js.so contains acorn:\n\n${notice}")
    string(APPEND notices
        "\nfoothold-js.so contains stb_image and stb_image_write, which are in the public domain.\n")
endif()
if(TARGET foothold-program)
    find_file(lua_header lua.h HINTS ${lua_INCLUDE_DIRS} NO_CACHE REQUIRED)
    add_notice("foothold-program.so contains Lua" ${lua_header})
endif()
file(WRITE ${staged}/copyright "${notices}")

set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/foothold)
install(FILES README.md ${staged}/copyright DESTINATION ${manual_folder})
install(DIRECTORY docs DESTINATION ${manual_folder} PATTERN *.in EXCLUDE)

if(TARGET foothold)
    include(cmake/Packages.cmake)
endif()
