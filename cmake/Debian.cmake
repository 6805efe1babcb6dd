# `cpack` in the build folder makes a .deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME foothold)
set(CPACK_PACKAGE_CONTACT "The Foothold maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Foothold plays a game's real code, headless, and says where a level is blocked.
This package has the checker, and the headers and libraries for games.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The program runs without these. They are for linking a game with the reader of Tiled maps.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "pkg-config, libexpat1-dev, libjansson-dev, libzstd-dev, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gcc | c-compiler")

set(binaries "\"${PROJECT_BINARY_DIR}/foothold\"")
if(TARGET foothold-js)
    string(APPEND binaries " \"${PROJECT_BINARY_DIR}/foothold-js.so\"")
endif()
if(TARGET foothold-window)
    string(APPEND binaries " -dRecommends \"${PROJECT_BINARY_DIR}/foothold-window\"")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", fonts-dejavu-core")
endif()
set(CPACK_PROJECT_CONFIG_FILE ${staged}/DebianDepends.cmake)
configure_file(cmake/DebianDepends.cmake.in ${CPACK_PROJECT_CONFIG_FILE} @ONLY)
include(CPack)
