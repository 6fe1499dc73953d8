// Tracy's sections, whose ids have 32 bits and whose categories are numbers.
#include <map>
#include <mutex>
#include <string>

#include "functions.h"
#include "support.hpp"

namespace {

struct Sections {
    // The oldest is forgotten, and so stays open.
    static constexpr size_t most_open = 65536;

    std::mutex mutex;
    std::map<uint16_t, std::string> categories{{uint16_t{0}, "Sections"}};
    std::map<uint32_t, VisorSection> open;
    uint32_t last_id = 0;
};

}  // namespace

uint32_t visor_tracy_section_enter(uint16_t category, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const auto label = tracy::detail::formatted(format, arguments);
    va_end(arguments);
    auto& all = tracy::detail::lasting<Sections>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    const std::string& name =
        all.categories.try_emplace(category, "Category " + std::to_string(category)).first->second;
    if (all.open.size() == Sections::most_open) all.open.erase(all.open.begin());
    all.open[++all.last_id] = visor_section_begin(name.c_str(), label.data());
    return all.last_id;
}

void visor_tracy_section_leave(uint32_t section) {
    auto& all = tracy::detail::lasting<Sections>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    if (const auto found = all.open.extract(section)) visor_section_end(found.mapped());
}

void visor_tracy_section_setup(uint16_t category, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const auto name = tracy::detail::formatted(format, arguments);
    va_end(arguments);
    auto& all = tracy::detail::lasting<Sections>();
    const std::lock_guard<std::mutex> lock(all.mutex);
    all.categories[category] = name.data();
}
