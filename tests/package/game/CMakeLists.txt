cmake_minimum_required(VERSION 3.16)
project(game C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(visor 0.1 REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE visor::visor)

add_executable(tracy_game tracy_game.cpp)
target_link_libraries(tracy_game PRIVATE visor::tracy)

add_executable(shipping_game game.c)
target_link_libraries(shipping_game PRIVATE visor::headers)
