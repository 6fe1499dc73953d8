// Writes a whole recording to a file as it happens, on a thread of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

#include "worker/blocks/block.hpp"
#include "worker/file/announce.hpp"
#include "worker/file/output_file.hpp"

namespace visor {

class OutputStream {
public:
    // If another process is writing to `path`, NAME.PID.visor is written instead. While more than
    // `queue_bytes` wait for the disk, event blocks are left out of the file and counted as a gap.
    OutputStream(std::filesystem::path path, Announce announce, std::size_t queue_bytes = std::size_t{8} << 20);
    // Waits until all has been written.
    ~OutputStream();
    OutputStream(const OutputStream&) = delete;
    OutputStream& operator=(const OutputStream&) = delete;

    // For one thread. Never waits for the disk.
    void add(const BlockPtr& block);

    // For a process that may end at any moment. Waits up to `patience` for the file to be whole as it
    // stands. If the process goes on, so does the file, and it is whole after each block.
    void make_whole(Time patience);

private:
    void enqueue(BlockPtr block);
    BlockPtr next();
    void write_ending(OutputFile& file, Time end);
    void write_all(const std::filesystem::path& path);

    const std::size_t queue_limit_;
    Gap left_out_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<BlockPtr> queue_;
    std::size_t queued_bytes_ = 0;
    bool closed_ = false;
    bool wants_ending_ = false;
    bool failed_ = false;

    std::thread thread_;
};

// NAME.PID.visor, for a process that finds the output taken.
std::filesystem::path output_of_this_process(std::filesystem::path output);

}  // namespace visor
