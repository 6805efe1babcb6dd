# What `cmake --install` puts where. docs/install.md has the list.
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

# The program looks here for its optional parts, whatever CMAKE_INSTALL_LIBDIR is.
cmake_path(SET parts_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/foothold)
if(TARGET foothold-window)
    install(TARGETS foothold-window DESTINATION ${parts_folder})
endif()

file(READ LICENSE notices)
if(TARGET foothold-js)
    install(TARGETS foothold-js DESTINATION ${parts_folder})
    # QuickJS and acorn are inside it, and their licences ask that their notices go along.
    file(READ ${QUICKJS_INCLUDE_DIR}/quickjs/quickjs.h header LIMIT 4096)
    string(FIND "${header}" "*/" end)
    string(SUBSTRING "${header}" 2 ${end} notice)
    string(REGEX REPLACE "\n \\*[ /]?" "\n" notice "${notice}")
    string(APPEND notices "\nfoothold-js.so contains QuickJS:\n${notice}")
    file(READ ${acorn_license} notice)
    string(APPEND notices "\nfoothold-js.so contains acorn:\n\n${notice}")
endif()
file(WRITE ${staged}/copyright "${notices}")

set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/foothold)
install(FILES README.md ${staged}/copyright DESTINATION ${manual_folder})
install(DIRECTORY docs DESTINATION ${manual_folder} PATTERN *.in EXCLUDE)

if(TARGET foothold)
    include(cmake/Debian.cmake)
endif()
