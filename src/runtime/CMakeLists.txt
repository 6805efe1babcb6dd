add_library(foothold_runtime STATIC anim.c body.c loop.c tween.c)
add_library(Foothold::runtime ALIAS foothold_runtime)
set_target_properties(foothold_runtime PROPERTIES OUTPUT_NAME foothold)
target_link_libraries(foothold_runtime PUBLIC Foothold::game)
