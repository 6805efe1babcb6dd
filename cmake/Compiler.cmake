# Language level, warnings and sanitizers for everything in this tree.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(NOT MSVC)
    # Fused multiply-adds round differently, so a route would not replay on another processor.
    add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
    if(FOOTHOLD_WERROR)
        add_compile_options(-Werror)
    endif()
endif()

if(FOOTHOLD_SANITIZE)
    add_compile_options(-fsanitize=${FOOTHOLD_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${FOOTHOLD_SANITIZE})
endif()
