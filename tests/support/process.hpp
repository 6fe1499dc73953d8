// Child processes and scratch folders for tests and benchmarks.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace visor {

// A new empty folder, removed with all it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return (path_ / name).make_preferred().string(); }

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

// Polls until `condition` holds, and returns false if it never did.
bool wait_until(const std::function<bool()>& condition, std::chrono::seconds limit = std::chrono::seconds(60));

struct Outcome {
    int status = 0;  // the exit status, or 128 + the signal; on Windows, an exception's code
    std::string out;
    std::string err;
    double cpu_ns = 0;  // of all its threads
    double wall_ns = 0;
    long peak_kib = 0;
};

// Of this process.
void set_variable(const std::string& name, const std::string& value);

// Inherits the environment, less the VISOR_ variables, plus `variables` ("NAME=value").
class Process {
public:
    explicit Process(const std::vector<std::string>& command, const std::vector<std::string>& variables = {});
    // Kills it if it still runs.
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return id_; }
    bool running() const;
    // What it has written so far.
    std::string out() const { return read_file(folder_ / "out"); }
    std::string err() const { return read_file(folder_ / "err"); }

    void signal(int number) const;  // on Linux
    Outcome wait();

private:
    ScratchFolder folder_;
    std::chrono::steady_clock::time_point started_;
    int id_ = 0;
    [[maybe_unused]] void* handle_ = nullptr;  // on Windows
};

Outcome run(const std::vector<std::string>& command, const std::vector<std::string>& variables = {});

}  // namespace visor
