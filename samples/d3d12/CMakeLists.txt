add_executable(visor-sample-d3d12 main.cpp pipeline.cpp quads.cpp renderer.cpp window.cpp)
visor_own_code(visor-sample-d3d12)
target_link_libraries(visor-sample-d3d12 PRIVATE sample_game d3d12 d3dcompiler dxgi)
