add_subdirectory(renderers)
