// The overlay's renderer on a real Direct3D 12 device, by the texels that it leaves.
#include <gmock/gmock.h>

#include "overlay/renderers/d3d12_renderer.hpp"
#include "tests/client/d3d12/device.hpp"
#include "tests/overlay/renderers/drawing.hpp"
#include "tests/overlay/renderers/shown_light.hpp"

namespace visor::test {
namespace {

constexpr DXGI_FORMAT plain_format = DXGI_FORMAT_R8G8B8A8_UNORM;
constexpr ImU32 backdrop = IM_COL32(51, 102, 153, 255);

class D3D12Drawing : public testing::Test {
protected:
    // Records a frame, and returns where its texels will be.
    HostBuffer record(D3D12Renderer& renderer, const D3D12Canvas& canvas, std::uint64_t serial = 0) {
        ID3D12GraphicsCommandList* const list = gpu.begin_list();
        constexpr float color[] = {0.2F, 0.4F, 0.6F, 1};
        list->ClearRenderTargetView(canvas.view, color, 0, nullptr);
        EXPECT_TRUE(renderer.draw(*list, canvas.view, drawing.data(), serial));
        HostBuffer texels = canvas.read_back(*list);
        EXPECT_HRESULT_SUCCEEDED(list->Close());
        waiting.push_back(list);
        return texels;
    }

    void run() {
        gpu.queue->ExecuteCommandLists(static_cast<UINT>(waiting.size()), waiting.data());
        gpu.wait_until_idle(*gpu.queue.Get());
        waiting.clear();
    }

    static std::span<const ImU32> colors(const HostBuffer& texels) {
        return {reinterpret_cast<const ImU32*>(texels.data), texels.size / 4};
    }

    D3D12Device gpu;
    Drawing drawing;
    std::vector<ID3D12CommandList*> waiting;
};

TEST_F(D3D12Drawing, FillsClipsAndBlends) {
    const D3D12Canvas canvas(gpu, plain_format, 64, 64);
    D3D12Renderer renderer(*gpu.handle.Get(), {plain_format});
    drawing.begin(64, 64);
    Drawing::fill(drawing.back, {4, 2}, {10, 20}, IM_COL32(255, 0, 0, 255));
    Drawing::fill(drawing.back, {20, 2}, {1, 1}, IM_COL32(255, 255, 255, 51));
    drawing.front.PushClipRect({-9, 60}, {5, 99});
    Drawing::fill(drawing.front, {0, 0}, {64, 64}, IM_COL32(0, 255, 0, 255));
    const HostBuffer texels = record(renderer, canvas);
    run();
    EXPECT_EQ(colors(texels)[2 * 64 + 4], IM_COL32(255, 0, 0, 255));
    EXPECT_EQ(colors(texels)[60 * 64], IM_COL32(0, 255, 0, 255));
    EXPECT_NEAR(static_cast<int>(colors(texels)[2 * 64 + 20] & 255), 92, 1);
    EXPECT_EQ(std::ranges::count(colors(texels), backdrop), 64 * 64 - 200 - 1 - 20);
}

// One renderer goes through them all, as when a game's HDR setting changes.
TEST_F(D3D12Drawing, ShowsTheSameColoursInEveryColourSpace) {
    struct Screen {
        DXGI_FORMAT format;
        int bits;
        DXGI_COLOR_SPACE_TYPE space = DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709;
        Transfer transfer = Transfer::srgb;
    };
    const std::vector<std::array<int, 3>> swatches{{255, 255, 255}, {0, 0, 0},   {128, 128, 128},
                                                   {24, 26, 32},    {5, 9, 11},  {255, 0, 0},
                                                   {0, 255, 0},     {0, 0, 255}, {230, 159, 40}};
    D3D12Renderer renderer(*gpu.handle.Get(), {plain_format});
    for (const Screen screen :
         {Screen{plain_format, 8},
          {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, 8},
          {DXGI_FORMAT_R10G10B10A2_UNORM, 10},
          {DXGI_FORMAT_R10G10B10A2_UNORM, 10, DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020, Transfer::pq},
          {DXGI_FORMAT_R16G16B16A16_FLOAT, 16, DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709, Transfer::linear}}) {
        SCOPED_TRACE(testing::Message() << "format " << screen.format << ", colour space " << screen.space);
        const D3D12Canvas canvas(gpu, screen.format, 64, 2);
        renderer.set_target({.format = screen.format, .color_space = screen.space, .white_nits = 300});
        drawing.begin(64, 2);
        for (float x = 0; const auto& [red, green, blue] : swatches) {
            Drawing::fill(drawing.back, {x++, 0}, {1, 1}, IM_COL32(red, green, blue, 255));
        }
        const HostBuffer texels = record(renderer, canvas);
        run();
        for (int x = 0; x < std::ssize(swatches); ++x) {
            const Rgb light = shown_light(values_of_texel(texels.data, screen.bits, x), screen.transfer, 300);
            for (int channel = 0; channel < 3; ++channel) {
                EXPECT_NEAR(light[channel], light_of_srgb(swatches[x][channel] / 255.),
                            0.0005 + 0.015 * std::ranges::max(light))
                    << "swatch " << x;
            }
            EXPECT_EQ(values_of_texel(texels.data, screen.bits, 64 + x),
                      values_of_texel(texels.data, screen.bits, 127));
        }
    }
}

TEST_F(D3D12Drawing, FramesInFlightKeepTheirGeometryTexturesAndPipelineAsThoseChange) {
    const D3D12Canvas canvas(gpu, plain_format, 256, 128);
    D3D12Renderer renderer(*gpu.handle.Get(), {.format = plain_format, .frames_in_flight = 3});
    for (int round = 0; round < 100; ++round) {
        std::vector<std::tuple<HostBuffer, ImU32, int>> frames;
        // The second has over 65,536 vertices.
        for (const int dots : {10, round % 50 == 0 ? 20'000 : 20, 30}) {
            const ImU32 color = IM_COL32(round, dots % 256, 7, 255);
            drawing.make_texture(ImTextureFormat_RGBA32);
            std::memcpy(drawing.texture.Pixels, &color, 4);
            drawing.begin(256, 128);
            for (int dot = 0; dot < dots; ++dot) {
                const std::div_t place = std::div(dot, 256);
                Drawing::fill(drawing.back, {static_cast<float>(place.rem), static_cast<float>(place.quot)}, {1, 1},
                              IM_COL32_WHITE);
            }
            frames.emplace_back(record(renderer, canvas), color, dots);
        }
        if (round == 50) renderer.set_target({.format = DXGI_FORMAT_R10G10B10A2_UNORM, .frames_in_flight = 3});
        renderer.set_target({.format = plain_format, .frames_in_flight = 3});
        run();
        for (const auto& [texels, color, dots] : frames) {
            ASSERT_EQ(std::ranges::count(colors(texels), color), dots) << "round " << round;
        }
    }
}

TEST_F(D3D12Drawing, AnUpdateOfATextureReachesItsPlaceEvenWithTheSameGeometry) {
    const D3D12Canvas canvas(gpu, plain_format, 64, 8);
    D3D12Renderer renderer(*gpu.handle.Get(), {plain_format});
    drawing.make_texture(ImTextureFormat_Alpha8);
    drawing.begin(64, 8);
    Drawing::fill(drawing.back, {0, 0}, {8, 8}, IM_COL32_WHITE, {0, 0}, {1, 1});
    const HostBuffer before = record(renderer, canvas, 1);
    drawing.texture.Pixels[5 * 8 + 3] = 255;
    drawing.texture.UpdateRect = {2, 4, 3, 2};
    drawing.texture.SetStatus(ImTextureStatus_WantUpdates);
    const HostBuffer after = record(renderer, canvas, 1);
    run();
    EXPECT_EQ(std::ranges::count(colors(before), IM_COL32_WHITE), 1);
    EXPECT_EQ(std::ranges::count(colors(after), IM_COL32_WHITE), 2);
    EXPECT_EQ(colors(after)[5 * 64 + 3], IM_COL32_WHITE);
}

}  // namespace
}  // namespace visor::test
