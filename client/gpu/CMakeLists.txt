target_sources(visor_client PRIVATE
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
