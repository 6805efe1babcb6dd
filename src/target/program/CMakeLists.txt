target_sources(checker_target PRIVATE program.c)
if(NOT libdw_FOUND)
    return()
endif()

# Lua is linked statically and its symbols are hidden, since a game may have another Lua of its own.
pkg_check_modules(lua lua5.4)
find_library(FOOTHOLD_LUA_ARCHIVE liblua5.4.a HINTS ${lua_LIBDIR})
if(NOT lua_FOUND OR NOT FOOTHOLD_LUA_ARCHIVE)
    message(STATUS "Lua 5.4 was not found, so this foothold will not check programs")
    return()
endif()

# The archive is compiled for executables, so in a library it cannot reach libc's variables. It is
# given copies of the three that it uses (hooks.c).
set(lua_archive ${CMAKE_CURRENT_BINARY_DIR}/liblua5.4.a)
execute_process(COMMAND ${CMAKE_OBJCOPY} --preserve-dates --redefine-sym stdin=lua_stdin
    --redefine-sym stdout=lua_stdout --redefine-sym stderr=lua_stderr
    ${FOOTHOLD_LUA_ARCHIVE} ${lua_archive} COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${FOOTHOLD_LUA_ARCHIVE})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_subdirectory(variables)
endif()

foothold_engine_library(program
    SOURCES hooks.c keys.c opengl.c pace.c picture.c redirect.c symbol.c
        glfw/frames.c glfw/input.c glfw/raylib.c glfw/screen.c
        sdl/drawing.c sdl/input.c sdl/table.c sdl/video.c
    USES checker_gl checker_variables ${lua_archive} m)
if(NOT TARGET foothold-program)
    return()
endif()
target_include_directories(foothold-program SYSTEM PRIVATE ${lua_INCLUDE_DIRS})
target_link_options(foothold-program PRIVATE
    LINKER:--exclude-libs,liblua5.4.a,-soname,foothold-program.so)
foothold_embed(foothold-program program_glue target/program/glue.h "../engine/*.lua")
