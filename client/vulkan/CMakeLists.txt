target_link_libraries(visor_client PUBLIC visor_volk)
target_sources(visor_client PRIVATE
    api.cpp
    device.cpp
    handles.cpp
    queries.cpp
    reset_queue.cpp
)
