add_library(visor_worker STATIC)
visor_own_code(visor_worker)
target_link_libraries(visor_worker PUBLIC visor_client PRIVATE visor_xxhash visor_zstd)
target_sources(visor_worker PRIVATE
    blocks/block.cpp
    blocks/block_builder.cpp
    blocks/columns.cpp
    blocks/records.cpp
    blocks/tables.cpp
    blocks/zone_decoder.cpp
    blocks/zone_encoder.cpp
    blocks/zone_format.cpp
    collector/clock_map.cpp
    collector/collector.cpp
    collector/fibers.cpp
    collector/frame_sets.cpp
    collector/markup_reports.cpp
    collector/thread_reader.cpp
    collector/zone_track.cpp
    file/capture_reader.cpp
    file/capture_writer.cpp
    file/output_file_linux.cpp
    file/output_stream.cpp
    file/saver.cpp
    history/history.cpp
    history/snapshot.cpp
    queries/frames.cpp
    queries/gaps.cpp
    queries/gpu_layout.cpp
    queries/lanes.cpp
    queries/messages.cpp
    queries/plots.cpp
    queries/statistics.cpp
    queries/track_blocks.cpp
    queries/zones.cpp
    recording.cpp
)
