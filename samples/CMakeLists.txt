include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")
add_subdirectory(game)
add_subdirectory(vulkan)
