// A made-up game behind a real server.
#pragma once

#include <random>
#include <thread>

#include <gmock/gmock.h>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "tests/support/wire.hpp"
#include "tests/worker/rig.hpp"
#include "worker/queries/frames.hpp"
#include "worker/stream/protocol.hpp"
#include "worker/stream/remote_game.hpp"
#include "worker/stream/server.hpp"

namespace visor {

using Phase = RemoteStatus::Phase;

inline std::string as_text(ByteSpan bytes) {
    return {bytes.begin(), bytes.end()};
}

inline std::string greeting_and_hello() {
    ByteWriter token;
    token.text("");
    return as_text(protocol::greeting()) + as_text(protocol::encode(protocol::Message::hello, token)->stored());
}

inline std::vector<Time> frame_ends(const Snapshot& snapshot) {
    std::vector<Time> ends;
    for (const Frame& frame : frame_times_in(snapshot, main_frames, always)) {
        ends.push_back(frame.end);
    }
    return ends;
}

class ServedGame {
public:
    explicit ServedGame(const std::string& token = "", std::size_t budget_bytes = std::size_t{64} << 20)
        : recording(budget_bytes),
          server({std::shared_ptr<void>(), &recording.history()}, token,
                 {[this](std::string_view name, std::int32_t value) {
                      hear(std::string(name) + " = " + std::to_string(value));
                  },
                  [this](bool paused) { hear(paused ? "paused" : "resumed"); },
                  [this](std::uint32_t hz) { hear("sampling at " + std::to_string(hz)); }},
                 [this](const std::string& text, bool /*is_problem*/) { hear(text); }) {
        set_variable("XDG_DATA_HOME", data_.path().string());
        set_variable("LOCALAPPDATA", data_.path().string());
        recording.publish();
    }

    // Frames of 10 ms with a zone each, and a message of `bytes` that do not compress.
    void play(int frames, std::size_t bytes = 0) {
        for (; frames > 0; --frames, now += 10 * ms) {
            recording.zone(main, update, now + ms, now + 2 * ms + static_cast<Time>(random_() % ms));
            recording.add(main_frames, Frame{++frame_number_, now, now + 10 * ms, 0, main});
            std::string text(bytes, ' ');
            std::ranges::generate(text, [this] { return static_cast<char>(random_()); });
            if (bytes > 0) recording.add(Message{now, main, VISOR_SEVERITY_INFO, text});
            if (frame_number_ % 100 == 0) recording.seal();
        }
        recording.publish();
    }

    std::uint16_t port() { return server.listen(std::nullopt).port; }

    std::unique_ptr<RemoteGame> join(const std::string& token = "") {
        return std::make_unique<RemoteGame>(server.listen(std::nullopt), RemoteGame::Options{token});
    }

    // Publishes, as the collector does, until the viewer has all so far.
    SnapshotPtr seen_by(RemoteGame& viewer) {
        EXPECT_TRUE(wait_until([&] {
            recording.publish();
            return viewer.status().phase == Phase::live && viewer.latest()->range.end == now &&
                   frame_ends(*viewer.latest()).back() == now;
        })) << viewer.status().problem;
        return viewer.latest();
    }

    // The server's announcements, and what viewers made the game do, a line each.
    std::string heard() {
        const std::lock_guard lock(mutex_);
        return heard_;
    }
    bool hears(const std::string& text) {
        return wait_until([&] { return heard().find(text) != std::string::npos; });
    }

private:
    void hear(const std::string& text) {
        const std::lock_guard lock(mutex_);
        heard_ += text + "\n";
    }

    ScratchFolder data_;
    std::mutex mutex_;
    std::string heard_;
    std::mt19937 random_{1};
    std::uint64_t frame_number_ = 0;

public:
    SyntheticRecording recording;
    const TrackId main = recording.track("main");
    const SiteId update = recording.site("update");
    Time now = 0;
    Server server;
};

inline RemoteStatus final_status(const RemoteGame& viewer) {
    EXPECT_TRUE(wait_until([&] { return viewer.status().phase > Phase::live; }));
    return viewer.status();
}

}  // namespace visor
