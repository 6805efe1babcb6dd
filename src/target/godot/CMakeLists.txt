target_sources(checker_target PRIVATE editor.c godot.c import.c sources.c)

add_library(checker_godot_glue OBJECT)
target_include_directories(checker_godot_glue PRIVATE ${PROJECT_SOURCE_DIR}/src)
foothold_embed(checker_godot_glue godot_glue target/godot/glue.h glue/*.gd)
target_sources(checker_target PRIVATE $<TARGET_OBJECTS:checker_godot_glue>)

foothold_engine_library(godot SOURCES errors.c hooks.c)
