#include "overlay/views/frame_picture.hpp"

#include <cstring>

#include <imgui_internal.h>

#include "overlay/views/canvas.hpp"
#include "worker/blocks/records.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/wording/format.hpp"

namespace visor {

void PictureTexture::put(const DecodedImage& image, ImVec2 size) {
    if (!holds_) ImGui::RegisterUserTexture(&texture_);
    if (holds_ != image.time || texture_.Status == ImTextureStatus_Destroyed) {
        // Made anew rather than updated, since draws that are in flight may still read the old texels.
        texture_.SetStatus(ImTextureStatus_Destroyed);
        texture_.Create(ImTextureFormat_RGBA32, image.width, image.height);
        std::memcpy(texture_.GetPixels(), image.pixels.data(), image.pixels.size() * sizeof(PackedPixel));
        texture_.UseColors = true;
        holds_ = image.time;
    }
    ImGui::Image(texture_.GetTexRef(), size);
}

std::optional<DecodedImage> FramePicture::load(const Question& question, const QueryContext& /*context*/) {
    const std::optional<FrameImage> image = image_near(*question.snapshot, question.frame);
    if (!image || image->width == 0 || image->height == 0) return std::nullopt;
    return DecodedImage{image->time, static_cast<int>(image->width), static_cast<int>(image->height),
                        pixels_of(*image)};
}

void FramePicture::put(const SnapshotPtr& snapshot, TimeRange frame) {
    if (snapshot->blocks({block_type_of<FrameImage>()}).empty()) {
        return put_text("VISOR_FRAME_IMAGE adds a picture", colors::dim_text);
    }
    const Question question{snapshot, frame};
    query_.receive();
    query_.ask(question);
    if (!query_.answer() || !*query_.answer()) return;

    // Until the answer comes the one before stays, so that the tooltip does not flicker as the mouse moves.
    const DecodedImage& image = **query_.answer();
    const ImVec2 size{static_cast<float>(image.width), static_cast<float>(image.height)};
    texture_.put(image, ImFloor(size * (px(FrameImage::max_side) / std::max(size.x, size.y))));
    if (!query_.answer_to(question) || frame.contains(image.time)) return;
    const bool is_earlier = image.time < frame.start;
    put_text("Picture from " + format_time(is_earlier ? frame.start - image.time : image.time - frame.end) +
                 (is_earlier ? " before" : " after"),
             colors::dim_text);
}

}  // namespace visor
