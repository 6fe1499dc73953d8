include("${CMAKE_CURRENT_LIST_DIR}/visor-targets.cmake")
