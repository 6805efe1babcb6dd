if(NOT FOOTHOLD_SANITIZE)
    add_test(NAME layers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh ${PROJECT_SOURCE_DIR}/src)
endif()
