add_library(visor_worker STATIC)
visor_own_code(visor_worker)
target_link_libraries(visor_worker PUBLIC visor_client PRIVATE visor_xxhash visor_zstd)
target_sources(visor_worker PRIVATE
    blocks/block.cpp
)
