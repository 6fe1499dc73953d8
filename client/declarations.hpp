// What the game declares once rather than records: tags, parameters and budgets. They outlive
// recordings and may precede the first. Any thread may call.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace visor {

struct Tag {
    std::string name;
    std::string value;
};

struct Parameter {
    enum class Kind : std::uint8_t { integer, boolean, trigger };

    std::string name;
    Kind kind{};
    std::int32_t value = 0;  // 0 for a trigger
    std::int32_t least = 0;
    std::int32_t most = 0;
};

struct ZoneBudget {
    std::string name;
    std::int64_t limit_ns = 0;
};

struct Declarations {
    std::vector<Tag> tags;
    std::vector<Parameter> parameters;
    std::vector<ZoneBudget> budgets;
    std::vector<Tag> facts;
};

// For the collector: all of them, or nothing if `version` is current. Updates `version`, which starts at 0.
std::optional<Declarations> changed_declarations(std::uint64_t& version);

// Adds to what captures say about the machine, or replaces what was said under that name.
void declare_fact(std::string_view name, std::string_view value);

// For calls on every frame. Each source of the fact has its own, so that two which disagree do not take turns.
class DeclaredResolution {
public:
    void declare(std::uint32_t width, std::uint32_t height) noexcept;

private:
    std::atomic<std::uint64_t> size_{0};
};

// For a viewer. The value is brought into the parameter's range; any value presses a trigger.
void set_parameter(std::string_view name, std::int32_t value);

}  // namespace visor
