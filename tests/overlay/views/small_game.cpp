#include "tests/overlay/views/small_game.hpp"

#include "worker/blocks/image_codec.hpp"
#include "worker/queries/frames.hpp"

namespace visor::test {

SmallGame::SmallGame(std::size_t budget_bytes)
    : SyntheticRecording(budget_bytes),
      main_thread(track("main")),
      workers{track("worker 1"), track("worker 2")},
      graphics(gpu_context({{}, "graphics", "Vulkan", 52.08, 36, 1500, GpuCalibration::calibrated, true})),
      update_(site(Site{"update", "Game::update", "src/game.cpp", 120})),
      physics_(site(Site{"physics", "World::step", "src/physics/world.cpp", 42})),
      load_(site("load texture")),
      render_(site(Site{"render", "Renderer::draw", "src/renderer.cpp", 77})),
      present_(site(Site{"present", "Swapchain::present", "src/swapchain.cpp", 9, 0, true})),
      animate_(site("animate")),
      cull_(site("cull")),
      batch_(site("cull batch")),
      scene_(site(Site{"scene", "Renderer::scene", "src/passes.cpp", 10})),
      shadows_(site(Site{"shadows", "Renderer::shadows", "src/passes.cpp", 31})),
      entities_(site("entities")) {}

void SmallGame::add_frame(const FramePlan& plan) {
    const Time start = now;
    const auto at = [&](Time microseconds) {
        return start + microseconds * microsecond + (microseconds > 5000 ? plan.stall : 0);
    };
    now += plan.length;
    begin(main_thread, update_, at(0));
    zone(main_thread, physics_, at(1000), at(5000));
    if (plan.stall > 0) {
        zone(main_thread, load_, at(5000), at(5000) + plan.stall);
        add(Message{at(5000), main_thread, VISOR_SEVERITY_WARNING, "rock.ktx was not cached"});
    }
    end(main_thread, at(6000));
    begin(main_thread, render_, at(6000));
    annotate(main_thread, {"", "312 draws", 77});
    end(main_thread, at(9000));
    zone(main_thread, present_, at(9000), now);

    for (const TrackId worker : workers) {
        zone(worker, animate_, at(1000), at(2500));
        begin(worker, cull_, at(6500));
        for (Time batch = 0; batch < 20; ++batch) {
            zone(worker, batch_, at(6500 + 50 * batch), at(6545 + 50 * batch));
        }
        end(worker, at(7500));
    }

    const Time shadows = 2 * millisecond;
    const Time gpu = at(10'000);
    add(graphics, {shadows_, gpu, gpu + shadows, shadows, 1, main_thread, at(6500), main_thread, at(9000)});
    add(graphics, {scene_, gpu, gpu + plan.gpu, plan.gpu - shadows, 0, main_thread, at(6500), main_thread, at(9000)});
    add(entities_, PlotPoint{at(6000), static_cast<double>(1200 + frames_ % 50)});
    add(main_frames, Frame{++frames_, start, now, now - at(9000), main_thread});
    if (frames_ % 64 == 0) seal();
}

void SmallGame::add_image(std::uint32_t pixel) {
    builder().add(compress_image(now - millisecond, std::vector(std::size_t{160} * 90, pixel), 160));
}

void SmallGame::play(int frames, const FramePlan& plan) {
    for (int frame = 0; frame < frames; ++frame) {
        add_frame(plan);
    }
    publish();
}

}  // namespace visor::test
