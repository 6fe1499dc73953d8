add_library(visor_foreign STATIC EXCLUDE_FROM_ALL
    chrome_fields.cpp
    chrome_reader.cpp
    chrome_writer.cpp
    csv_writer.cpp
    export.cpp
    fuchsia_reader.cpp
    import.cpp
    imported_trace.cpp
    imported_trace_finish.cpp
    json_cutter.cpp
    thread_zones.cpp
    trace_input.cpp
)
visor_own_code(visor_foreign)
target_link_libraries(visor_foreign PUBLIC visor_worker PRIVATE visor_json visor_simdjson visor_zstd)
