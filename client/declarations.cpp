#include "client/declarations.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <mutex>
#include <span>
#include <utility>

#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "client/text.hpp"

namespace visor {
namespace {

constexpr std::size_t max_name_bytes = 127;
constexpr std::size_t max_value_bytes = 1023;

template <std::size_t Limit>
class FixedText {
public:
    void assign(std::string_view text) { size_ = cut_to(Limit, text).copy(bytes_.data(), Limit); }
    std::string_view view() const { return {bytes_.data(), size_}; }

private:
    std::array<char, Limit> bytes_{};
    std::size_t size_ = 0;
};

std::mutex mutex;  // held to add an entry, and for a tag's value
std::atomic<std::uint64_t> current_version{0};

// The thread that held it does not exist in the child.
[[maybe_unused]] const bool watching_forks = (call_in_forked_child([] { new (&mutex) std::mutex; }), true);

// In static memory, which costs a dormant game nothing until it is written. Entries never move or
// leave, so a parameter is read with no lock.
template <typename Entry, std::size_t Capacity>
class Table {
public:
    std::span<Entry> entries() { return {entries_.data(), size_.load(std::memory_order_acquire)}; }

    Entry* find(std::string_view name) {
        name = cut_to(max_name_bytes, name);
        for (Entry& entry : entries()) {
            if (entry.name.view() == name) return &entry;
        }
        return nullptr;
    }

    // Null if the table is full. `complaint` is logged the first time.
    template <typename SetUp>
    Entry* find_or_add(std::string_view name, const char* complaint, SetUp set_up) {
        if (Entry* const found = find(name)) return found;
        const Unrecorded unrecorded;
        const std::lock_guard lock(mutex);
        if (Entry* const found = find(name)) return found;
        if (size_ == Capacity) {
            if (!std::exchange(complained_, true)) log_line(complaint);
            return nullptr;
        }
        Entry& entry = entries_[size_];
        entry.name.assign(name);
        set_up(entry);
        ++size_;
        ++current_version;
        return &entry;
    }

private:
    std::array<Entry, Capacity> entries_{};
    std::atomic<std::size_t> size_{0};
    bool complained_ = false;
};

struct TagEntry {
    FixedText<max_name_bytes> name;
    FixedText<max_value_bytes> value;
    bool is_set = false;
};

struct ParameterEntry {
    FixedText<max_name_bytes> name;
    Parameter::Kind kind{};
    std::int32_t least = 0;
    std::int32_t most = 0;
    std::atomic<std::int32_t> value{0};  // of a trigger: the presses that the game has yet to see
};

struct BudgetEntry {
    FixedText<max_name_bytes> name;
    std::atomic<std::int64_t> limit_ns{0};
};

constinit Table<TagEntry, 256> tags;
constinit Table<TagEntry, 16> facts;
constinit Table<ParameterEntry, 256> parameters;
constinit Table<BudgetEntry, 256> budgets;

// Null if it does not fit, or its name is that of another kind of parameter.
ParameterEntry* declare(const char* name, Parameter::Kind kind, std::int32_t initial, std::int32_t least,
                        std::int32_t most) {
    ParameterEntry* const found = parameters.find_or_add(
        text_of(name), "more than 256 parameters were declared; further ones keep their initial values",
        [&](ParameterEntry& entry) {
            entry.kind = kind;
            // The game gets its initial value with Visor as without, even from outside the range.
            entry.least = std::min({least, most, initial});
            entry.most = std::max({least, most, initial});
            entry.value = initial;
        });
    return found != nullptr && found->kind == kind ? found : nullptr;
}

void set_text(TagEntry* entry, std::optional<std::string_view> value) {
    if (entry == nullptr) return;
    const std::string_view text = cut_to(max_value_bytes, value.value_or(""));
    const std::lock_guard lock(mutex);
    if (entry->is_set == value.has_value() && entry->value.view() == text) return;
    entry->is_set = value.has_value();
    entry->value.assign(text);
    ++current_version;
}

std::vector<Tag> texts_of(std::span<const TagEntry> entries) {
    std::vector<Tag> texts;
    for (const TagEntry& shared : entries) {
        std::unique_lock lock(mutex);
        const TagEntry tag = shared;
        lock.unlock();
        if (tag.is_set) texts.push_back({std::string(tag.name.view()), std::string(tag.value.view())});
    }
    return texts;
}

}  // namespace

std::optional<Declarations> changed_declarations(std::uint64_t& version) {
    if (version == current_version) return std::nullopt;
    version = current_version;
    Declarations all{.tags = texts_of(tags.entries()), .facts = texts_of(facts.entries())};
    for (const ParameterEntry& entry : parameters.entries()) {
        const std::int32_t value = entry.kind == Parameter::Kind::trigger ? 0 : entry.value.load();
        all.parameters.push_back({std::string(entry.name.view()), entry.kind, value, entry.least, entry.most});
    }
    for (const BudgetEntry& entry : budgets.entries()) {
        if (const std::int64_t limit = entry.limit_ns) all.budgets.push_back({std::string(entry.name.view()), limit});
    }
    return all;
}

void declare_fact(std::string_view name, std::string_view value) {
    set_text(facts.find_or_add(name, "too many facts about the machine were declared", [](TagEntry&) {}), value);
}

void DeclaredResolution::declare(std::uint32_t width, std::uint32_t height) noexcept {
    const std::uint64_t size = std::uint64_t{width} << 32 | height;
    if (size_.load(std::memory_order_relaxed) == size || width == 0 || height == 0) return;
    size_.store(size, std::memory_order_relaxed);
    guarded([&] { declare_fact("resolution", std::to_string(width) + 'x' + std::to_string(height)); });
}

void set_parameter(std::string_view name, std::int32_t value) {
    ParameterEntry* const entry = parameters.find(name);
    if (entry == nullptr) return;
    if (entry->kind == Parameter::Kind::trigger) {
        ++entry->value;
    } else {
        entry->value = std::clamp(value, entry->least, entry->most);
        ++current_version;
    }
}

}  // namespace visor

using namespace visor;

void visor_tag(const char* name, const char* value) {
    TagEntry* const entry =
        tags.find_or_add(text_of(name), "more than 256 tags were named; further ones are ignored", [](TagEntry&) {});
    set_text(entry, value != nullptr ? std::optional(text_of(value)) : std::nullopt);
}

void visor_zone_budget(const char* name, double ms) {
    BudgetEntry* const entry = budgets.find_or_add(
        text_of(name), "more than 256 zones were given budgets; further ones are ignored", [](BudgetEntry&) {});
    const std::int64_t limit = ms > 0 ? std::llround(std::min(ms, 1e9) * 1e6) : 0;
    if (entry != nullptr && entry->limit_ns.exchange(limit) != limit) ++current_version;
}

int32_t visor_parameter_int(const char* name, int32_t initial, int32_t least, int32_t most) {
    const ParameterEntry* const entry = declare(name, Parameter::Kind::integer, initial, least, most);
    return entry != nullptr ? entry->value.load() : initial;
}

bool visor_parameter_bool(const char* name, bool initial) {
    const ParameterEntry* const entry = declare(name, Parameter::Kind::boolean, initial ? 1 : 0, 0, 1);
    return entry != nullptr ? entry->value != 0 : initial;
}

bool visor_parameter_trigger(const char* name) {
    ParameterEntry* const entry = declare(name, Parameter::Kind::trigger, 0, 0, 0);
    std::int32_t presses = entry != nullptr ? entry->value.load() : 0;
    while (presses > 0 && !entry->value.compare_exchange_weak(presses, presses - 1)) {
    }
    return presses > 0;
}
