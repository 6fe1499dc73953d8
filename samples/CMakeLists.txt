include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")
