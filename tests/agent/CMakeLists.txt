if(TARGET foothold-agent)
    add_executable(agent_guest guest.c)
    target_compile_definitions(agent_guest PRIVATE _GNU_SOURCE)
    foothold_test(preload SOURCES preload_test.c)
    target_compile_definitions(test_preload PRIVATE
        GUEST="$<TARGET_FILE:agent_guest>" AGENT="$<TARGET_FILE:foothold-agent>")
    add_dependencies(test_preload agent_guest foothold-agent)
    set_tests_properties(preload PROPERTIES LABELS automatic)
endif()
