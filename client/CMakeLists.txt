add_library(visor_client STATIC)
visor_own_code(visor_client)
# A program that links the worker and the plugin must not get a second copy of the C API with what the worker uses.
# So only the subfolders are batches.
set_target_properties(visor_client PROPERTIES UNITY_BUILD_MODE GROUP)
target_compile_definitions(visor_client PUBLIC VISOR_ENABLE VISOR_DETAIL_LIBRARY)
target_link_libraries(visor_client PUBLIC visor_headers visor_fmt Threads::Threads PRIVATE visor_xxhash)
target_sources(visor_client PRIVATE
    chunk_pool.cpp
    cross_thread_calls.cpp
    declarations.cpp
    gpu_contexts.cpp
    instrumentation.cpp
    log.cpp
    platform_${VISOR_OS}.cpp
    recorder.cpp
    site_table.cpp
    writer.cpp
    writer_set.cpp
)
add_subdirectory(gpu)
add_subdirectory(stacks)
add_subdirectory(vulkan)
if(WIN32)
    add_subdirectory(d3d12)
    target_sources(visor_client PRIVATE windows.cpp)
    target_link_libraries(visor_client PUBLIC ntdll)
endif()
