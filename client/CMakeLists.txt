add_library(visor_client STATIC)
visor_own_code(visor_client)
target_compile_definitions(visor_client PUBLIC VISOR_ENABLE)
target_link_libraries(visor_client PUBLIC visor_headers visor_fmt Threads::Threads PRIVATE visor_xxhash)
target_sources(visor_client PRIVATE
    platform_linux.cpp
)
add_subdirectory(gpu)
add_subdirectory(vulkan)
