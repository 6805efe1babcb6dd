pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

foothold_layer(base
    SOURCES cache.c channel.c error.c file.c fork.c heap.c inputs.c memory.c number.c path.c
        shared.c statistics.c suggest.c table.c text.c tree.c wire.c
    USES PkgConfig::xxhash m)
target_compile_definitions(checker_base PUBLIC FOOTHOLD_VERSION="${PROJECT_VERSION}")
