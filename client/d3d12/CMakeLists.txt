target_sources(visor_client PRIVATE
    adapter.cpp
    api.cpp
    com.cpp
    handles.cpp
    queries.cpp
    waits.cpp
)
