foothold_layer(snapshot
    SOURCES arena.c delta.c image.c pages.c userfault.c versions.c
    USES checker_base)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set_source_files_properties(page_hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
    target_sources(checker_snapshot PRIVATE page_hash_avx2.c)
endif()
