# For a project that adds Tracy's source with add_subdirectory or FetchContent.
option(TRACY_ENABLE "Record Tracy's macros with Visor" ON)
include("${CMAKE_CURRENT_LIST_DIR}/TracyConfig.cmake")
