add_library(visor_worker STATIC)
visor_own_code(visor_worker)
target_link_libraries(visor_worker PUBLIC visor_client PRIVATE visor_asio visor_lz4 visor_stb visor_xxhash visor_zstd)
set_source_files_properties(host/machine_${VISOR_OS}.cpp PROPERTIES COMPILE_DEFINITIONS VISOR_VERSION="${PROJECT_VERSION}")
target_sources(visor_worker PRIVATE
    blocks/block.cpp
    blocks/block_builder.cpp
    blocks/columns.cpp
    blocks/image_codec.cpp
    blocks/recompression.cpp
    blocks/records.cpp
    blocks/tables.cpp
    blocks/zone_decoder.cpp
    blocks/zone_encoder.cpp
    blocks/zone_format.cpp
    collector/clock_map.cpp
    collector/code_recorder.cpp
    collector/collector.cpp
    collector/fibers.cpp
    collector/frame_sets.cpp
    collector/locks.cpp
    collector/markup_reports.cpp
    collector/module_map.cpp
    collector/open_intervals.cpp
    collector/pools.cpp
    collector/sampled_threads.cpp
    collector/thread_reader.cpp
    collector/zone_track.cpp
    compare/comparison.cpp
    compare/estimate.cpp
    compare/run_frames.cpp
    compare/tally.cpp
    file/capture_file.cpp
    file/capture_writer.cpp
    file/excerpt.cpp
    file/mapped_file_${VISOR_OS}.cpp
    file/output_file_${VISOR_OS}.cpp
    file/output_stream.cpp
    file/saver.cpp
    history/archive.cpp
    history/history.cpp
    history/newest_part.cpp
    history/pins.cpp
    history/snapshot.cpp
    hitches/causes.cpp
    hitches/critical_path.cpp
    hitches/hitch_finder.cpp
    hitches/job_index.cpp
    hitches/triggers.cpp
    hitches/watcher.cpp
    host/crash_handler_${VISOR_OS}.cpp
    host/crash_note.cpp
    host/data_folder_${VISOR_OS}.cpp
    host/machine_${VISOR_OS}.cpp
    host/regular_file_${VISOR_OS}.cpp
    parallel.cpp
    pipeline.cpp
    queries/budgets.cpp
    queries/call_tree.cpp
    queries/code_index.cpp
    queries/events.cpp
    queries/find_zone.cpp
    queries/frame_report.cpp
    queries/frame_search.cpp
    queries/frame_work.cpp
    queries/frames.cpp
    queries/game_statistics.cpp
    queries/gaps.cpp
    queries/gpu_layout.cpp
    queries/gpu_schedule.cpp
    queries/hitches.cpp
    queries/hot_functions.cpp
    queries/interval_lanes.cpp
    queries/jobs.cpp
    queries/landmarks.cpp
    queries/lanes.cpp
    queries/locks.cpp
    queries/memory.cpp
    queries/memory_summaries.cpp
    queries/messages.cpp
    queries/plots.cpp
    queries/recent.cpp
    queries/schedule.cpp
    queries/self_time.cpp
    queries/site_list.cpp
    queries/source_file.cpp
    queries/source_text.cpp
    queries/stack_costs.cpp
    queries/statistics.cpp
    queries/thread_states.cpp
    queries/time_spread.cpp
    queries/track_blocks.cpp
    queries/zone_lists.cpp
    queries/zone_steps.cpp
    queries/zone_walk.cpp
    queries/zones.cpp
    queries/totals.cpp
    recording.cpp
    stream/address.cpp
    stream/connection.cpp
    stream/discovery.cpp
    stream/feed.cpp
    stream/polled_socket.cpp
    stream/protocol.cpp
    stream/remote_game.cpp
    stream/server.cpp
    stream/sockets_${VISOR_OS}.cpp
    stream/viewer_link.cpp
    stream/visor_connection.cpp
    symbols/function_name.cpp
    symbols/loaded_modules_${VISOR_OS}.cpp
    symbols/symbol_reader_${VISOR_OS}.cpp
    symbols/symbol_thread.cpp
    symbols/symbolizer.cpp
    tracy/event_reader.cpp
    tracy/event_writer.cpp
    tracy/game/frame_feed.cpp
    tracy/game/gpu_feed.cpp
    tracy/game/history_feed.cpp
    tracy/game/lock_feed.cpp
    tracy/game/memory_feed.cpp
    tracy/game/outlet.cpp
    tracy/game/schedule_feed.cpp
    tracy/game/track_feed.cpp
    tracy/game/tracy_server.cpp
    tracy/images.cpp
    tracy/protocol.cpp
    tracy/viewer/code_reader.cpp
    tracy/viewer/gpu_reader.cpp
    tracy/viewer/names.cpp
    tracy/viewer/serial_events.cpp
    tracy/viewer/tracy_connection.cpp
    tracy/viewer/translator.cpp
    wording/explanation.cpp
    wording/format.cpp
    wording/function_names.cpp
)
if(NOT WIN32)
    target_sources(visor_worker PRIVATE symbols/debug_info_linux.cpp symbols/elf_file_linux.cpp)
    target_link_libraries(visor_worker PRIVATE visor_elfutils ${CMAKE_DL_LIBS})
endif()

# A program that reads captures and links the plugin must not get a second recorder with a batch.
set_source_files_properties(collector/collector.cpp pipeline.cpp recording.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TARGET visor_capstone)
    add_library(visor_disassembly STATIC EXCLUDE_FROM_ALL symbols/disassembly.cpp)
    visor_own_code(visor_disassembly)
    target_link_libraries(visor_disassembly PRIVATE visor_capstone visor_headers)
endif()

# For the `visor` program and for Python. A game gets neither.
if(VISOR_READS_CAPTURES)
    add_subdirectory(foreign)
    add_subdirectory(reports)
endif()
