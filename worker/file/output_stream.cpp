#include "worker/file/output_stream.hpp"

#include <utility>

#include <fmt/core.h>

#include "client/instrumentation.hpp"
#include "client/path.hpp"
#include "client/platform.hpp"
#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/signature.hpp"

namespace visor {

OutputStream::OutputStream(std::filesystem::path path, Announce announce, std::size_t queue_bytes)
    : queue_limit_(queue_bytes), thread_([this, path = std::move(path), announce = std::move(announce)] {
          become_own_thread("visor output");
          try {
              write_all(path);
          } catch (const std::exception& error) {
              announce(fmt::format("{}; recording goes on in memory", error.what()), true);
              const std::lock_guard lock(mutex_);
              failed_ = true;
              queue_.clear();
              changed_.notify_all();
          }
      }) {}

OutputStream::~OutputStream() {
    {
        const std::lock_guard lock(mutex_);
        closed_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void OutputStream::add(const BlockPtr& block) {
    const BlockType type = block->series().type;
    const std::lock_guard lock(mutex_);
    if (failed_) return;
    if (queued_bytes_ > queue_limit_ && is_events(type) && type != BlockType::gaps) {
        const TimeRange range = block->range();
        left_out_.start = left_out_.events == 0 ? range.start : std::min(left_out_.start, range.start);
        left_out_.end = std::max(left_out_.end, range.end);
        left_out_.events += events_in(*block);
        return;
    }
    if (left_out_.events > 0 && (is_events(type) || type == BlockType::end)) {
        RecordEncoder gaps({BlockType::gaps});
        gaps.add(std::exchange(left_out_, {}));
        enqueue(gaps.block(nullptr));
    }
    enqueue(block);
}

void OutputStream::make_whole(Time patience) {
    std::unique_lock lock(mutex_);
    wants_ending_ = true;
    changed_.notify_all();
    changed_.wait_for(lock, std::chrono::nanoseconds(patience), [this] { return !wants_ending_ || failed_; });
}

void OutputStream::write_ending(OutputFile& file, Time end) {
    file.write({}, encode_range(BlockType::end, {0, end})->stored());
    std::unique_lock lock(mutex_);
    wants_ending_ = false;
    changed_.notify_all();
    // A write that the end of the process interrupted would leave the file truncated after all.
    changed_.wait_for(lock, std::chrono::milliseconds(500), [this] { return closed_; });
}

void OutputStream::enqueue(BlockPtr block) {
    queued_bytes_ += block->memory_bytes();
    queue_.push_back(std::move(block));
    changed_.notify_all();
}

// Null when all has been written that was added before a close or before make_whole().
BlockPtr OutputStream::next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || wants_ending_ || !queue_.empty(); });
    if (queue_.empty()) return nullptr;
    BlockPtr block = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= block->memory_bytes();
    return block;
}

std::filesystem::path output_of_this_process(std::filesystem::path output) {
    if (output.extension() == ".visor") output.replace_extension();
    return output += fmt::format(".{}.visor", os_process_id());
}

void OutputStream::write_all(const std::filesystem::path& path) {
    OutputFile file;
    if (!file.open(path, OutputFile::Mode::claim)) {
        const std::filesystem::path own = output_of_this_process(path);
        if (!file.open(own, OutputFile::Mode::claim))
            throw std::runtime_error("another process writes " + utf8_of(own));
    }
    file.write(file_signature);
    Time end = 0;
    for (bool has_ending = false;; has_ending = true) {
        while (const BlockPtr block = next()) {
            end = std::max(end, block->range().end);
            if (has_ending && block->series().type != BlockType::end) {
                file.write(block->stored(), encode_range(BlockType::end, {0, end})->stored());
            } else {
                file.write(block->stored());
            }
        }
        if (const std::lock_guard lock(mutex_); closed_ && queue_.empty()) return;
        write_ending(file, end);
    }
}

}  // namespace visor
