target_sources(checker_target PRIVATE love.c)

foothold_engine_library(love SOURCES hooks.c USES checker_gl)
if(TARGET foothold-love)
    foothold_embed(foothold-love love_glue target/love/glue.h "glue/*.lua;../engine/*.lua")
endif()
