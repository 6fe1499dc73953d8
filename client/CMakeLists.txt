add_library(visor_client STATIC)
visor_own_code(visor_client)
# A program that links the worker and the plugin must not get a second copy of the C API with what the worker uses.
set_target_properties(visor_client PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(visor_client PUBLIC VISOR_ENABLE)
target_link_libraries(visor_client PUBLIC visor_headers visor_fmt Threads::Threads PRIVATE visor_xxhash)
target_sources(visor_client PRIVATE
    chunk_pool.cpp
    cross_thread_calls.cpp
    declarations.cpp
    gpu_contexts.cpp
    instrumentation.cpp
    log.cpp
    platform_linux.cpp
    recorder.cpp
    site_table.cpp
    writer.cpp
    writer_set.cpp
)
add_subdirectory(gpu)
add_subdirectory(vulkan)
