// GPU zones on a real Direct3D 12 device, from the public macros to a capture.
#include <gmock/gmock.h>

#include <thread>

#include "overlay/renderers/d3d12_renderer.hpp"
#include "tests/client/d3d12/device.hpp"
#include "tests/overlay/renderers/drawing.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/zones.hpp"
#include "worker/recording.hpp"

#include <visor/d3d12.hpp>

namespace visor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using List = ID3D12GraphicsCommandList;

class D3D12Zones : public testing::Test {
protected:
    D3D12Zones() {
        RecordingOptions options;
        options.output = folder / "run.visor";
        recording.emplace(options, [](const std::string& text, bool) { ADD_FAILURE() << text; });
        VISOR_THREAD_NAME("render");
    }

    void start(std::uint32_t max_zones = 4096) {
        VisorD3D12Settings settings;
        VISOR_D3D12_DEFAULT_SETTINGS(&settings);
        settings.max_zones = max_zones;
        d3d12 = VISOR_D3D12_CREATE(gpu.handle.Get(), &settings);
        queue = VISOR_D3D12_QUEUE(d3d12, gpu.queue.Get(), "Graphics");
    }

    // Translucent rectangles, one on another.
    void work(List* list, int layers = 1) {
        drawing.begin(512, 512);
        for (int layer = 0; layer < layers; ++layer) {
            Drawing::fill(drawing.back, {}, {512, 512}, IM_COL32(200, 100, 50, 30));
        }
        renderer.draw(*list, canvas.view, drawing.data());
    }

    template <typename Record>
    List* recorded(Record record, D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT) {
        List* const list = gpu.begin_list(type);
        record(list);
        EXPECT_HRESULT_SUCCEEDED(list->Close());
        return list;
    }

    void execute(const std::vector<ID3D12CommandList*>& lists, VisorD3D12Queue* timed, ID3D12CommandQueue* target) {
        VISOR_ZONE("submit to fence");
        VISOR_D3D12_EXECUTE(timed, target, static_cast<UINT>(lists.size()), lists.data());
        gpu.wait_until_idle(*target);
    }
    void execute(const std::vector<ID3D12CommandList*>& lists) { execute(lists, queue, gpu.queue.Get()); }

    void finish() {
        VISOR_D3D12_DESTROY(d3d12);
        recording.reset();
        capture = open_capture(folder / "run.visor");
        for (const auto& [id, context] : capture->gpu_contexts) {
            for (const GpuZone& zone : gpu_zones_in(*capture, id, {0, max_time})) {
                zones.push_back(zone);
                names.push_back(context.info.name + ": " + capture->site(zone.site).name);
            }
        }
    }

    std::vector<Zone> cpu_zones(const std::string& name) const {
        std::vector<Zone> found = zones_in(*capture, capture->tracks.begin()->first, {0, max_time});
        std::erase_if(found, [&](const Zone& zone) { return capture->site(zone.site).name != name; });
        return found;
    }

    ScratchFolder folder;
    std::optional<Recording> recording;
    D3D12Device gpu;
    D3D12Canvas canvas{gpu, DXGI_FORMAT_R8G8B8A8_UNORM, 512, 512};
    Drawing drawing;
    D3D12Renderer renderer{*gpu.handle.Get(), {.format = DXGI_FORMAT_R8G8B8A8_UNORM, .frames_in_flight = 64}};
    VisorD3D12* d3d12 = nullptr;
    VisorD3D12Queue* queue = nullptr;

    SnapshotPtr capture;
    std::vector<GpuZone> zones;
    std::vector<std::string> names;
};

// The best of several, since a busy machine can only lengthen the wait.
TEST_F(D3D12Zones, OfLongWorkAgreeWithTheTimeFromSubmitToFence) {
    start();
    execute({recorded([&](List* list) { work(list); })});
    List* const heavy = recorded([&](List* list) {
        VISOR_GPU_ZONE(queue, list, "heavy");
        work(list, 150);
    });
    for (int round = 0; round < 5; ++round) {
        execute({heavy});
    }
    finish();
    const std::vector<Zone> waits = cpu_zones("submit to fence");
    ASSERT_EQ(zones.size(), 5U);
    double best = 0;
    for (std::size_t round = 0; round < 5; ++round) {
        const Zone& wait = waits[round + 1];
        const double share =
            static_cast<double>(zones[round].end - zones[round].start) / static_cast<double>(wait.end - wait.start);
        EXPECT_LT(share, 1.001);
        best = std::max(best, share);
        std::printf("GPU time is %.2f%% of %.1f ms\n", 100 * share, static_cast<double>(wait.end - wait.start) / 1e6);
    }
    EXPECT_GT(best, 0.95);
}

TEST_F(D3D12Zones, OfAReusedListLieBetweenEachSubmitAndTheEndOfItsWait) {
    start();
    List* const frame = recorded([&](List* list) {
        VISOR_GPU_ZONE(queue, list, "frame");
        VISOR_GPU_ZONE_DYNAMIC(queue, list, std::string("fill"));
        work(list);
    });
    constexpr std::size_t frames = 30;
    for (std::size_t count = 0; count < frames; ++count) {
        execute({frame});
    }
    finish();
    const std::vector<Zone> waits = cpu_zones("submit to fence");
    const GpuContextInfo& info = capture->gpu_contexts.begin()->second.info;
    EXPECT_EQ(info.api, "Direct3D 12");
    ASSERT_EQ(zones.size(), 2 * frames);
    for (std::size_t index = 0; index < frames; ++index) {
        const GpuZone& outer = zones[2 * index];
        const GpuZone& inner = zones[2 * index + 1];
        EXPECT_GE(outer.start, outer.submitted_at);
        EXPECT_GE(outer.submitted_at, waits[index].start - 20'000);
        EXPECT_LE(outer.end, waits[index].end + info.accuracy_ns + 20'000);
        EXPECT_GT(inner.end, inner.start);
        EXPECT_EQ(std::tie(outer.depth, inner.depth), std::tuple(0U, 1U));
    }
}

TEST_F(D3D12Zones, PastAPoolOf16QueriesAreCountedAndLaterFramesAreTimed) {
    start(8);
    recorded([&](List* list) { VISOR_GPU_ZONE(queue, list, "never executed"); });
    List* const crowded = recorded([&](List* list) {
        for (int zone = 0; zone < 100; ++zone) {
            VISOR_GPU_ZONE(queue, list, "crowded");
        }
    });
    execute({crowded});
    VISOR_D3D12_DISCARD(queue, crowded);
    for (int frame = 0; frame < 20; ++frame) {
        List* const later = recorded([&](List* list) { VISOR_GPU_ZONE(queue, list, "later"); });
        execute({later});
        VISOR_D3D12_DISCARD(queue, later);
    }
    finish();
    EXPECT_EQ(std::ranges::count(names, "Graphics: crowded"), 7);
    EXPECT_EQ(std::ranges::count(names, "Graphics: later"), 20);
    EXPECT_EQ(dropped_events(*capture), 93U);
}

TEST_F(D3D12Zones, FromFourThreadsAreInTheOrderInWhichTheyRunAndMaySpanLists) {
    start();
    std::vector<List*> lists(4);
    std::ranges::generate(lists, [&] { return gpu.begin_list(); });
    VISOR_D3D12_ZONE_BEGIN(outer, queue, lists[3], "outer");
    {
        std::vector<std::jthread> threads(4);
        for (std::size_t index = 0; index < 4; ++index) {
            threads[index] =
                std::jthread([&, index] { VISOR_GPU_ZONE_DYNAMIC(queue, lists[index], std::to_string(index)); });
        }
    }
    for (List* list : {lists[3], lists[2], lists[1], lists[0]}) {
        work(list);
        if (list == lists[0]) VISOR_D3D12_ZONE_END(outer, queue, list);
        list->Close();
    }
    execute({lists[3], lists[2]});
    execute({lists[1], lists[0]});
    finish();
    EXPECT_THAT(names, ElementsAre("Graphics: outer", "Graphics: 3", "Graphics: 2", "Graphics: 1", "Graphics: 0"));
}

TEST_F(D3D12Zones, HaveATrackForEachQueueAndNoneInAListOfAnotherType) {
    start();
    const ComPtr<ID3D12CommandQueue> compute = gpu.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
    VisorD3D12Queue* const timed = VISOR_D3D12_QUEUE(d3d12, compute.Get(), "Compute");
    EXPECT_EQ(VISOR_D3D12_QUEUE(d3d12, compute.Get(), "Again"), timed);
    testing::internal::CaptureStderr();
    List* const cull = recorded(
        [&](List* list) {
            VISOR_GPU_ZONE(timed, list, "cull");
            VISOR_GPU_ZONE(queue, list, "wrong");
        },
        D3D12_COMMAND_LIST_TYPE_COMPUTE);
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("not of its queue's type"));
    execute({cull}, timed, compute.Get());
    execute({recorded([&](List* list) { VISOR_GPU_ZONE(queue, list, "draw"); })});
    finish();
    EXPECT_THAT(names, ElementsAre("Graphics: draw", "Compute: cull"));
}

TEST_F(D3D12Zones, WrappersMarkWaitsAndCompilationAndYieldTheCallsResult) {
    start();
    EXPECT_EQ(VISOR_D3D12_PRESENT(DXGI_STATUS_OCCLUDED), DXGI_STATUS_OCCLUDED);
    EXPECT_EQ(VISOR_D3D12_WAIT(WAIT_FAILED), WAIT_FAILED);
    EXPECT_EQ(VISOR_D3D12_COMPILE(VISOR_D3D12_COMPILE(E_FAIL)), E_FAIL);
    finish();
    for (const std::string name : {"Present", "Wait for fence", "Shader compilation"}) {
        const std::vector<Zone> found = cpu_zones(name);
        ASSERT_EQ(found.size(), 1U) << name;
        EXPECT_EQ(capture->site(found[0].site).waiting, name != "Shader compilation");
        EXPECT_EQ(capture->site(found[0].site).compiles, name == "Shader compilation");
    }
}

TEST_F(D3D12Zones, BadArgumentsAreNamedAndTheGamesListsStillRun) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(visor_d3d12_create(nullptr, nullptr), nullptr);
    start(0);
    EXPECT_EQ(d3d12, nullptr);
    HostBuffer texels;
    execute({recorded([&](List* list) {
        VISOR_GPU_ZONE(queue, list, "untimed");
        work(list, 40);
        texels = canvas.read_back(*list);
    })});
    EXPECT_NEAR(static_cast<int>(texels.data[0]), 200, 8);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::AllOf(HasSubstr("the device is null"), HasSubstr("max_zones is 0")));
}

}  // namespace
}  // namespace visor::test
