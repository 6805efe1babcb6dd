target_sources(checker_target PRIVATE folders.c pygame.c)

foothold_engine_library(pygame SOURCES hooks.c)
if(TARGET foothold-pygame)
    foothold_embed(foothold-pygame pygame_glue target/pygame/glue.h "glue/*.py")
endif()
