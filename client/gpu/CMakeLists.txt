set(sources
    api.cpp
    clock.cpp
    context.cpp
    mark.cpp
    nesting.cpp
    pairing.cpp
    sink.cpp
    timer.cpp
    zone_book.cpp
)
target_sources(visor_client PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY visor_client PROPERTIES UNITY_GROUP gpu)
