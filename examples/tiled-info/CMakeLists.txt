pkg_check_modules(tiled_info_needs REQUIRED IMPORTED_TARGET jansson)

add_executable(tiled-info main.c)
set_target_properties(tiled-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tiled-info PRIVATE Foothold::tiled PkgConfig::tiled_info_needs)
