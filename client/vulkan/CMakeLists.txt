target_link_libraries(visor_client PUBLIC visor_volk)
set(sources
    api.cpp
    clock_probe.cpp
    device.cpp
    device_object.cpp
    handles.cpp
    queries.cpp
    reset_queue.cpp
)
target_sources(visor_client PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY visor_client PROPERTIES UNITY_GROUP vulkan)
