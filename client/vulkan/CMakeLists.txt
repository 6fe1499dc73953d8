target_link_libraries(visor_client PUBLIC visor_volk)
target_sources(visor_client PRIVATE
    device.cpp
)
