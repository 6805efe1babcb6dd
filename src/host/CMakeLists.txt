foothold_layer(host
    SOURCES delta.c game_info.c host.c image.c module.c pool.c process.c recorder.c trail.c worker.c
    USES checker_project ${CMAKE_DL_LIBS})
