include_guard()

# foothold_browser_test(<name> <script> [<argument>...])
# A Node.js script that uses browser.mjs. It is skipped where Node.js 18 or Chromium is missing.
# Sanitizers would add nothing to it, so their builds leave it out.
function(foothold_browser_test name script)
    if(FOOTHOLD_SANITIZE)
        return()
    endif()
    set(run [[
        node --eval 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' && exec node "$@"
        echo "SKIPPED: nothing was tested in a browser, because Node.js 18 is missing."
        exit 77]])
    add_test(NAME ${name} COMMAND sh -c "${run}" sh ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS browser SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()
