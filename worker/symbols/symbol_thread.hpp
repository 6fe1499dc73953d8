// Runs a Symbolizer for the collector, which must never wait for a file. Its calls are for one thread.
#pragma once

#include <thread>

#include "worker/symbols/symbolizer.hpp"

namespace visor {

class SymbolThread {
public:
    explicit SymbolThread(std::size_t memory_bytes);
    // A thread that is stuck, as behind the loader's lock, is left to end by itself.
    ~SymbolThread();
    SymbolThread(const SymbolThread&) = delete;
    SymbolThread& operator=(const SymbolThread&) = delete;

    void ask(std::shared_ptr<const Module> module, CodeAddress address, bool wants_code);

    struct Answers : FoundSymbols {
        std::string problem;  // once, if there can be no symbols at all
    };
    // Passes on what has been asked, and waits up to `patience` for all the answers.
    Answers exchange(Time patience);

private:
    struct Request {
        std::shared_ptr<const Module> module;
        CodeAddress address;
        bool wants_code;
    };
    struct Shared;

    std::vector<Request> unsent_;
    std::shared_ptr<Shared> shared_;
    std::thread thread_;
};

}  // namespace visor
