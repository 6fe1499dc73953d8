add_subdirectory(vulkan_layer)
add_subdirectory(overlay)
