add_library(foothold_runtime STATIC anim.c body.c loop.c tween.c)
add_library(Foothold::runtime ALIAS foothold_runtime)
set_target_properties(foothold_runtime PROPERTIES OUTPUT_NAME foothold)
# For sqrt, the one function of the C library that Unix keeps apart and the runtime calls.
target_link_libraries(foothold_runtime PUBLIC Foothold::game PRIVATE $<$<BOOL:${UNIX}>:m>)
