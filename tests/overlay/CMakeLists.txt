add_subdirectory(views)
add_subdirectory(renderers)
