// Memory that lasts for one tick, and is then given up all at once.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

#include <visor/visor.hpp>

namespace sample {

class Scratch {
public:
    // `Item` has no destructor to run.
    template <typename Item>
    std::span<Item> make(std::size_t count) {
        if (count == 0) return {};
        auto* const items = static_cast<Item*>(arena_.allocate(count * sizeof(Item), alignof(Item)));
        VISOR_ALLOC_IN("Tick scratch", items, count * sizeof(Item));
        std::uninitialized_value_construct_n(items, count);
        return {items, count};
    }

    void reset() {
        VISOR_DISCARD("Tick scratch");
        arena_.release();
    }

private:
    std::vector<std::byte> bytes_ = std::vector<std::byte>(64 << 10);
    std::pmr::monotonic_buffer_resource arena_{bytes_.data(), bytes_.size()};
};

}  // namespace sample
