set(sources
    adapter.cpp
    api.cpp
    com.cpp
    handles.cpp
    queries.cpp
    waits.cpp
)
target_sources(visor_client PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY visor_client PROPERTIES UNITY_GROUP d3d12)
