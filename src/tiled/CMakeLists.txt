set(packages expat jansson zlib libzstd)
set(foothold_tiled_packages ${packages} PARENT_SCOPE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(foothold_tiled_needs REQUIRED IMPORTED_TARGET GLOBAL ${packages})

add_library(foothold_tiled STATIC
    cells.c files.c geometry.c json.c loader.c map.c node.c object.c property.c scalar.c
    tileset.c xml.c)
add_library(Foothold::tiled ALIAS foothold_tiled)
target_include_directories(foothold_tiled PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(foothold_tiled PUBLIC Foothold::game
    PRIVATE PkgConfig::foothold_tiled_needs $<$<BOOL:${UNIX}>:m>)

# A game that does not link it does not build it.
if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(foothold_tiled PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
