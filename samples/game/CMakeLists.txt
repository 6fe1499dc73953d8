find_package(CLI11 REQUIRED)

add_library(sample_game STATIC
    drawing.cpp fiber_linux.cpp floor.cpp game.cpp heap.cpp hitches.cpp jobs.cpp options.cpp swarm.cpp)
visor_own_code(sample_game)
target_link_libraries(sample_game PRIVATE CLI11::CLI11 Threads::Threads)
target_link_libraries(sample_game PUBLIC visor::visor)
# Parsing needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)
