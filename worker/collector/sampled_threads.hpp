// Runs the sampler, and stores what it sees on the threads' tracks.
#pragma once

#include "client/stacks/sampler.hpp"
#include "worker/collector/thread_reader.hpp"
#include "worker/collector/thread_spans.hpp"

namespace visor {

class SampledThreads {
public:
    SampledThreads(WriterSet& writers, Collection& all) : writers_(writers), all_(all), spans_(all.builder) {}

    // 0 stops it. See state().problem.
    void set_rate(std::uint32_t hz);
    const Sampling& state() const { return state_; }
    // Null until it has been asked for.
    const BlockPtr& list() const { return list_; }

    // The thread records by itself, so it has a track already.
    void adopt(std::uint64_t thread, TrackId track);
    void disown(std::uint64_t thread);
    void collect();
    // These come before and after the last collect().
    void stop() {
        if (sampler_) sampler_->stop();
    }
    void finish() { spans_.extend(all_.clock.now(), 0); }

private:
    struct Thread {
        TrackId track{};
        bool is_adopted = false;
        std::string name;  // until it has a track
    };

    void take(const ThreadEvent& event, Time time);
    void retire(const Thread& thread);

    WriterSet& writers_;
    Collection& all_;
    ThreadSpans spans_;
    std::unique_ptr<Sampler> sampler_;
    Sampling state_;
    BlockPtr list_;
    std::unordered_map<std::uint64_t, Thread> threads_;
};

}  // namespace visor
