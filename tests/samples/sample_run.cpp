#include "tests/samples/sample_run.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "tests/support/open_capture.hpp"

namespace visor {
namespace {

Words command(Launch launch, Words flags) {
    flags.insert(flags.begin(), {built("bin/visor-sample"), "--width", std::to_string(SampleRun::width), "--height",
                                 std::to_string(SampleRun::height)});
    return launch == Launch::directly ? flags : visor_run({}, flags);
}

// A second recorder in the process would leave a second file.
SnapshotPtr open_only_file(const ScratchFolder& folder) {
    const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder.path()), {});
    if (files.size() != 1) throw std::runtime_error("expected one capture, not " + std::to_string(files.size()));
    SnapshotPtr capture = open_capture(files.front());
    EXPECT_FALSE(capture->truncated);
    return capture;
}

}  // namespace

SampleRun::SampleRun(Launch launch, const Words& flags, const std::string& overlay)
    : game_(command(launch, flags), desktop.variables({"VISOR_OVERLAY=" + overlay, "VISOR_OUTPUT=" + output(),
                                                       "VISOR_CAPTURE_DIR=" + captures_.path().string()})) {}

Picture SampleRun::wait_for_first_frame() {
    window_ = desktop.wait_for_window(game_);
    // A frame reaches the screen from the top down, and the nebula leaves little of it black.
    const auto is_whole = [](const Picture& picture) {
        return picture.crop({0, height - 1, width, 1}).count_near({0, 0, 0}, 0) < width / 2;
    };
    if (!desktop.wait_for_picture(is_whole)) throw std::runtime_error("the game drew nothing:\n" + game_.err());
    return desktop.last_picture();
}

SnapshotPtr SampleRun::saved_capture() const {
    if (!wait_until([&] { return game_.err().find("visor: saved ") != std::string::npos; })) {
        throw std::runtime_error("nothing was saved:\n" + game_.err());
    }
    return open_only_file(captures_);
}

SnapshotPtr SampleRun::finish() {
    const Outcome outcome = game_.wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(validation_findings(outcome.out + outcome.err), testing::IsEmpty());
    EXPECT_THAT(visor_lines(outcome.err), testing::Each(testing::StartsWith("visor: saved ")));
    return open_only_file(output_);
}

SnapshotPtr SampleRun::quit() {
    desktop.press("q");
    return finish();
}

}  // namespace visor
