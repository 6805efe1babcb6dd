if(NOT FOOTHOLD_SANITIZE)
    add_test(NAME manual COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${PROJECT_SOURCE_DIR}
        $<TARGET_FILE:foothold>)
endif()
