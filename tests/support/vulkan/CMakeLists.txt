# Whoever links this also links visor or visor_client, for visor_vulkan_default_settings.
add_library(visor_test_vulkan OBJECT headless_device.cpp)
visor_own_code(visor_test_vulkan)
target_link_libraries(visor_test_vulkan PUBLIC visor_headers visor_volk)
