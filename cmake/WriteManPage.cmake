# cmake -DPROGRAM=<foothold> -DVERSION=<x.y.z> -DTEMPLATE=<file> -DOUTPUT=<file> -P WriteManPage.cmake
#
# Fills in @COMMANDS@ from the program's own help, so that the flags are written down once.

function(help_of result)
    execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${help}" PARENT_SCOPE)
endfunction()

function(section_of command result)
    help_of(help ${command})
    string(REPLACE "\\" "\\e" help "\n${help}")
    string(REPLACE "'" "\\(aq" help "${help}")
    string(REPLACE "\n." "\n\\&." help "${help}")
    if(NOT help MATCHES "^\n([^\n]+)\n\nUsage: ([^\n]+)\n(.*)\nExamples:(\n.*)\n$")
        message(FATAL_ERROR "The help of `foothold ${command}` has changed its layout")
    endif()
    set(section ".SS ${CMAKE_MATCH_2}\n${CMAKE_MATCH_1}")
    set(flags "${CMAKE_MATCH_3}")
    string(REPLACE "\n  " "\n" examples "${CMAKE_MATCH_4}")
    # A flag's value follows it after one space, and has no capital followed by a small letter.
    string(REGEX REPLACE "\n  (--[a-z-]+) ([^ a-z][^ a-z][^ ]*|[A-Z]|[a-z][^ ]*) +" "\n.TP\n.BI \\1 \" \\2\"\n"
        flags "${flags}")
    string(REGEX REPLACE "\n  (--[a-z-]+) +" "\n.TP\n.B \\1\n" flags "${flags}")
    string(REPLACE "-" "\\-" section "${section}${flags}.PP\n.RS\n.EX${examples}\n.EE\n.RE\n")
    set(${result} "${section}" PARENT_SCOPE)
endfunction()

help_of(overview)
string(REGEX MATCH "\nUsage: [^\n]*\n(\n  [^\n]*)+" overview "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
set(COMMANDS "")
foreach(name IN LISTS names)
    string(STRIP "${name}" name)
    section_of(${name} section)
    string(APPEND COMMANDS "${section}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
file(READ ${TEMPLATE} page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "${page}")
