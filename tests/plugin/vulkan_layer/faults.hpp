// Puts the faulty layer between Visor's and the validation layer.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/plugin/vulkan_layer/layer_run.hpp"

namespace visor {

// For a game's environment. faulty_layer.cpp lists the faults.
inline Words fault_variables(const std::string& fault, bool validated = true) {
    static const ScratchFolder data;
    std::filesystem::create_directories(data / "vulkan/explicit_layer.d");
    const nlohmann::json layer{{"name", "VK_LAYER_VISOR_faulty"},
                               {"type", "GLOBAL"},
                               {"library_path", built("tests/bin/libfaulty_layer.so")},
                               {"api_version", "1.4.309"},
                               {"implementation_version", "1"},
                               {"description", ""}};
    write_file(data / "vulkan/explicit_layer.d/faulty.json",
               nlohmann::json{{"file_format_version", "1.1.2"}, {"layer", layer}}.dump());
    return {
        "FAULT=" + fault, "XDG_DATA_HOME=" + data.path().string(),
        std::string("VK_INSTANCE_LAYERS=VK_LAYER_VISOR_faulty") + (validated ? ":VK_LAYER_KHRONOS_validation" : "")};
}

}  // namespace visor
