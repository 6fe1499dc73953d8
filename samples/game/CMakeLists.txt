add_library(sample_game STATIC
    commands.cpp drawing.cpp fiber_${VISOR_OS}.cpp floor.cpp game.cpp heap.cpp hitches.cpp jobs.cpp options.cpp swarm.cpp)
visor_own_code(sample_game)
target_link_libraries(sample_game PRIVATE visor_cli11 Threads::Threads)
target_link_libraries(sample_game PUBLIC visor::visor)
# One has the macros of Windows, and the other operators that GCC misjudges when it can inline them.
set_source_files_properties(fiber_windows.cpp heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Parsing needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS "${visor_unoptimised}")
