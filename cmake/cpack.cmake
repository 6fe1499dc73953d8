# `cpack` in a build tree makes a .tar.gz and a .deb, or for Windows a .zip, in its packages/.

set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_SYSTEM_NAME windows-x86_64)
else()
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Visor project")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Live frame, zone and GPU timelines over a running Vulkan game, and a desktop profiler.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded when they are first needed.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libdw1, libx11-6, libxcb1, libxext6, libwayland-client0, libxkbcommon0, xdg-desktop-portal | zenity")
include(CPack)
