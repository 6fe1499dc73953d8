target_link_libraries(visor_client PUBLIC visor_volk)
target_sources(visor_client PRIVATE
    api.cpp
    clock_probe.cpp
    device.cpp
    device_object.cpp
    handles.cpp
    queries.cpp
    reset_queue.cpp
)
