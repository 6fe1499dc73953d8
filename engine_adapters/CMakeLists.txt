add_subdirectory(tracy)
add_subdirectory(sdl3)
add_subdirectory(glfw)
