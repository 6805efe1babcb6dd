if(NOT FOOTHOLD_SANITIZE MATCHES "address")
    add_library(agent_preload MODULE preload.c $<TARGET_OBJECTS:checker_agent>)
    target_link_libraries(agent_preload PRIVATE checker_snapshot ${CMAKE_DL_LIBS})
    target_link_options(agent_preload PRIVATE LINKER:--as-needed,-z,defs,-z,now)

    add_executable(agent_guest guest.c)
    target_compile_definitions(agent_guest PRIVATE _GNU_SOURCE)
    foothold_test(preload SOURCES preload_test.c)
    target_compile_definitions(test_preload PRIVATE
        GUEST="$<TARGET_FILE:agent_guest>" AGENT="$<TARGET_FILE:agent_preload>")
    add_dependencies(test_preload agent_guest agent_preload)
    set_tests_properties(preload PROPERTIES LABELS automatic)

    add_executable(agent_churn churn.c)
    target_link_libraries(agent_churn PRIVATE checker_base)
    foothold_test_game(saver SOURCES saver.c DEFINES DECLARED=1)
    foothold_test_game(saver_automatic SOURCES saver.c DEFINES DECLARED=0)
    foothold_cli_test(files SOURCES files_test.c GAMES saver saver_automatic)
    target_compile_definitions(test_files PRIVATE
        CHURN="$<TARGET_FILE:agent_churn>" AGENT="$<TARGET_FILE:agent_preload>")
    add_dependencies(test_files agent_churn agent_preload)
    set_tests_properties(files PROPERTIES LABELS automatic)
endif()
