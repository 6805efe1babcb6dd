foothold_test(puff SOURCES puff_test.c USES Foothold::tiled ${CMAKE_DL_LIBS})
add_dependencies(test_puff puff)
