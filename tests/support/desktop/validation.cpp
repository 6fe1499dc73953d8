#include "tests/support/desktop/validation.hpp"

#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "tests/support/process.hpp"

namespace visor {

std::vector<std::string> lavapipe_variables() {
    for (const auto& entry : std::filesystem::directory_iterator("/usr/share/vulkan/icd.d")) {
        if (!entry.path().filename().string().starts_with("lvp_icd")) continue;
        return {"VK_ICD_FILENAMES=" + entry.path().string(), "VK_DRIVER_FILES=" + entry.path().string()};
    }
    throw std::runtime_error("lavapipe is not installed: it is in mesa-vulkan-drivers");
}

std::vector<std::string> validation_variables() {
    static const ScratchFolder folder;
    // At the level "info" the layer says that it is active, and which checks are on.
    write_file(folder / "vk_layer_settings.txt",
               "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
               "khronos_validation.report_flags = error,warn,info\n"
               "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n");
    return {"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
            "VK_LAYER_SETTINGS_PATH=" + folder / "vk_layer_settings.txt"};
}

std::vector<std::string> validation_findings(const std::string& output) {
    std::vector<std::string> findings;
    if (output.find("VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION") == std::string::npos) {
        findings.emplace_back("the validation layer did not say that synchronisation validation is on");
    }
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.find("Validation Error") != std::string::npos ||
            line.find("Validation Warning") != std::string::npos) {
            findings.push_back(line);
        }
    }
    return findings;
}

}  // namespace visor
