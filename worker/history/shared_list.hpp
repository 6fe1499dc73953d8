// A list that is cheap to copy: copies share its pages, and a change replaces only the page it touches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include <span>
#include <vector>

namespace visor {

// Different copies may be used from different threads.
template <typename Item>
class SharedList {
public:
    std::size_t size() const { return prefix_size_ + size_; }
    bool empty() const { return size() == 0; }

    const Item& operator[](std::size_t index) const {
        if (index < prefix_size_) return (*prefix_)[index];
        index += skipped_ - prefix_size_;
        return (*pages_[index / page_size])[index % page_size];
    }
    const Item& back() const { return (*this)[size() - 1]; }

    // The index of the first item for which `before` is false. All such items must be at the end.
    template <typename Predicate>
    std::size_t partition_point(Predicate before, std::size_t low = 0) const {
        for (std::size_t high = size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            if (before((*this)[middle])) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    void append(std::span<const Item> items) {
        while (!items.empty()) {
            if ((skipped_ + size_) % page_size == 0) pages_.push_back(std::make_shared<const Page>());
            const auto fitting = items.first(std::min(items.size(), page_size - pages_.back()->size()));
            Page page;
            page.reserve(pages_.back()->size() + fitting.size());
            page.insert(page.end(), pages_.back()->begin(), pages_.back()->end());
            page.insert(page.end(), fitting.begin(), fitting.end());
            pages_.back() = std::make_shared<const Page>(std::move(page));
            size_ += fitting.size();
            items = items.subspan(fitting.size());
        }
    }
    void push_back(const Item& item) { append({&item, 1}); }

    template <typename Predicate>
    SharedList filtered(Predicate keep) const {
        std::vector<Item> kept;
        for (std::size_t index = 0; index < size(); ++index) {
            if (keep((*this)[index])) kept.push_back((*this)[index]);
        }
        SharedList list;
        list.append(kept);
        return list;
    }

    // These come before all that was appended, in place of the previous prefix.
    void set_prefix(std::vector<Item> items) {
        prefix_size_ = items.size();
        prefix_ = std::make_shared<const Page>(std::move(items));
    }

    // Removes the oldest that was appended.
    void pop_front() {
        --size_;
        if (++skipped_ == page_size) {
            pages_.erase(pages_.begin());
            skipped_ = 0;
            return;
        }
        Page page = *pages_.front();
        page[skipped_ - 1] = Item{};
        pages_.front() = std::make_shared<const Page>(std::move(page));
    }

private:
    static constexpr std::size_t page_size = 64;
    using Page = std::vector<Item>;

    std::shared_ptr<const Page> prefix_;
    std::size_t prefix_size_ = 0;
    std::vector<std::shared_ptr<const Page>> pages_;
    std::size_t skipped_ = 0;
    std::size_t size_ = 0;
};

}  // namespace visor
