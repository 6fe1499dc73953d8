// The rules of the game, an arena shooter. It knows nothing of windows or graphics APIs.
#pragma once

#include <optional>
#include <random>

#include "samples/game/fiber.hpp"
#include "samples/game/floor.hpp"
#include "samples/game/hitches.hpp"
#include "samples/game/jobs.hpp"
#include "samples/game/scene.hpp"
#include "samples/game/swarm.hpp"

namespace sample {

struct Controls {
    Vec2 move;
    Vec2 target;  // a point in the arena
    bool fire = false;
};

class Game {
public:
    explicit Game(Milliseconds hitch_length);

    // The game plays itself until these first move or fire.
    void steer(const Controls& controls);
    Vec2 ship_position() const { return ship_.position; }
    void update(float seconds);
    void toggle_pause() { paused_ = !paused_; }
    void toggle_detail_zones();
    // Loads on the calling thread, which is the hitch.
    void enter_next_sector();
    // In the next update.
    void request(Hitch hitch) { requested_[static_cast<std::size_t>(hitch)] = true; }
    // Valid until the next call.
    const Scene& draw();

private:
    struct Body {
        Vec2 position;
        Vec2 velocity;
    };

    struct Shockwave {
        Vec2 position;
        float radius = 0;
    };

    float random(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }
    Controls autopilot() const;
    void place_gates(int attempts);
    void begin_sector();
    void cause_hitches();
    void tick(const Controls& controls, float seconds);
    void direct_waves();
    void reinforce(float seconds);
    void fly(const Controls& controls, float seconds);
    void collide();
    void explode(Drone& drone);
    void draw_player();

    std::optional<Controls> player_;
    bool paused_ = false;
    bool detail_zones_ = true;
    Milliseconds hitch_length_;
    std::array<bool, hitch_names.size()> requested_{};
    std::uint32_t reflections_ = 0;

    std::minstd_rand random_;
    float time_ = 0;
    std::uint32_t sector_ = 0;
    std::uint32_t wave_ = 0;
    VisorSection sector_section_ = 0;
    std::array<Vec2, flocks.size()> gates_;  // where each flock's new drones appear

    Body ship_;
    Vec2 aim_ = {1, 0};
    float reload_in_ = 0;
    float shield_ = 1;
    int score_ = 0;
    std::vector<Body> shots_;
    std::vector<Shockwave> shockwaves_;
    std::vector<Burst> bursts_;

    Progress progress_;
    Fiber script_{"Wave script", [this] { direct_waves(); }};
    Swarm swarm_;
    Floor floor_;
    Scene scene_;
    Jobs jobs_{3};
};

}  // namespace sample
