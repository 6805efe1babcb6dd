pkg_check_modules(tiled_needs REQUIRED IMPORTED_TARGET GLOBAL expat jansson zlib libzstd)

add_library(foothold_tiled STATIC
    cells.c decode.c files.c geometry.c json.c loader.c map.c node.c object.c property.c scalar.c
    tileset.c xml.c)
add_library(Foothold::tiled ALIAS foothold_tiled)
target_include_directories(foothold_tiled PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(foothold_tiled PUBLIC Foothold::game
    PRIVATE PkgConfig::tiled_needs $<$<BOOL:${UNIX}>:m>)
