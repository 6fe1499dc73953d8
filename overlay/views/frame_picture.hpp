// The game's picture of a frame, for a tooltip.
#pragma once

#include <imgui.h>

#include "overlay/views/query_thread.hpp"
#include "worker/blocks/image_codec.hpp"

namespace visor {

struct DecodedImage {
    Time time = 0;
    int width = 0;
    int height = 0;
    std::vector<PackedPixel> pixels;
};

// The one texture that shows them all in turn. It must last as long as the ImGui context that it is used in.
class PictureTexture {
public:
    // In the current ImGui window. Call at most once in a frame.
    void put(const DecodedImage& image, ImVec2 size);

private:
    ImTextureData texture_;
    std::optional<Time> holds_;
};

class FramePicture {
public:
    FramePicture(QueryThread& thread, PictureTexture& texture) : query_(thread, load), texture_(texture) {}

    // In the current ImGui window.
    void put(const SnapshotPtr& snapshot, TimeRange frame);

private:
    struct Question {
        SnapshotPtr snapshot;
        TimeRange frame;

        bool operator==(const Question&) const = default;
    };

    static std::optional<DecodedImage> load(const Question& question, const QueryContext& context);

    Query<Question, std::optional<DecodedImage>> query_;
    PictureTexture& texture_;
};

}  // namespace visor
