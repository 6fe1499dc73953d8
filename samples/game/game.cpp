#include "samples/game/game.hpp"

#include <chrono>
#include <utility>

#include <visor/visor.hpp>

#include "samples/game/categories.hpp"

namespace sample {
namespace {

constexpr int population = 1000;
constexpr float longest_tick = 1.0f / 50;  // seconds; the springs need short ones
constexpr int most_ticks = 4;              // beyond this the game slows down

bool outside_arena(Vec2 point) {
    return std::abs(point.x) > arena.x - 0.4f || std::abs(point.y) > arena.y - 0.4f;
}

}  // namespace

Game::Game(Milliseconds hitch_length) : hitch_length_(hitch_length) {
    VISOR_ZONE("Start game");
    VISOR_ZONE_BUDGET("Update", 6);
    VISOR_ZONE_BUDGET("Build scene", 8);
    begin_sector();
    place_gates(100);
    for (std::uint32_t count = 0; count < population; ++count) {
        const auto flock = static_cast<std::uint32_t>(count % flocks.size());
        const Vec2 offset = heading(random(0, 6.3f)) * std::sqrt(random(0, 6));
        swarm_.add({gates_[flock] + offset, offset.sideways(), flock});
    }
}

// Of many random layouts, keeps the one whose gates are furthest from each other and the ship.
void Game::place_gates(int attempts) {
    VISOR_ZONE_AS(zone, "Place gates");
    VISOR_ZONE_VALUE(zone, attempts);
    float best = -1;
    while (attempts-- > 0) {
        std::array<Vec2, flocks.size()> gates;
        float nearest = INFINITY;
        for (std::size_t gate = 0; gate < gates.size(); ++gate) {
            gates[gate] = {random(-13, 13), random(-6, 6)};
            nearest = std::min(nearest, (gates[gate] - ship_.position).squared());
            for (std::size_t other = 0; other < gate; ++other) {
                nearest = std::min(nearest, (gates[gate] - gates[other]).squared());
            }
        }
        if (nearest > best) gates_ = gates;
        best = std::max(best, nearest);
    }
}

void Game::begin_sector() {
    [[maybe_unused]] const std::string name = "Sector " + std::to_string(sector_);
    VISOR_TAG("map", name.c_str());
    VISOR_SECTION_END(sector_section_);
    VISOR_SECTION_BEGIN(sector_section_, "Levels", name.c_str());
}

void Game::enter_next_sector() {
    ++sector_;
    begin_sector();
    VISOR_SECTION("States", "Loading");
    VISOR_ZONE_AS(zone, "Load sector");
    VISOR_ZONE_TEXTF(zone, "sectors/%02u.map", sector_);
    VISOR_MESSAGEF(VISOR_SEVERITY_WARNING, "Sector %u is loading on the main thread", sector_);
    {
        VISOR_ZONE("Read from disk");
        std::this_thread::sleep_for(std::chrono::milliseconds(120));  // stands in for a slow disk
    }
    place_gates(500'000);
    shockwaves_.push_back({ship_.position});
}

Controls Game::autopilot() const {
    Controls controls{.move = Vec2{9 * std::sin(time_ * 0.5f), 5 * std::sin(time_ * 0.8f)} - ship_.position};
    float nearest = INFINITY;
    for (const Drone& drone : swarm_.drones()) {
        const Vec2 away = ship_.position - drone.position;
        if (away.squared() < 6) controls.move += away.unit();
        if (away.squared() < nearest) controls.target = drone.position;
        nearest = std::min(nearest, away.squared());
    }
    controls.fire = true;
    return controls;
}

void Game::steer(const Controls& controls) {
    if (!player_) {
        if (!controls.fire && controls.move.squared() == 0) return;
        VISOR_MESSAGE(VISOR_SEVERITY_INFO, "The player takes the controls");
    }
    player_ = controls;
}

void Game::toggle_detail_zones() {
    detail_zones_ = !detail_zones_;
    VISOR_SET_CATEGORIES(detail_zones_ ? ~0u : ~category_detail);
}

void Game::cause_hitches() {
    const Milliseconds length(
        VISOR_PARAMETER_INT("Hitch length (ms)", static_cast<int>(hitch_length_.count()), 1, 10'000));
    const auto is_due = [this](Hitch hitch) {
        const auto index = static_cast<std::size_t>(hitch);
        const bool pressed = VISOR_PARAMETER_TRIGGER(hitch_names[index].title);
        if (!std::exchange(requested_[index], false) && !pressed) return false;
        VISOR_BOOKMARK(hitch_names[index].title);
        return true;
    };
    if (is_due(Hitch::lock)) autosave(jobs_, progress_, length);
    if (is_due(Hitch::job)) plan_routes(jobs_, length);
    if (is_due(Hitch::allocations)) write_telemetry(swarm_.drones(), length);
    if (is_due(Hitch::gpu)) reflections_ = reflection_count(length);
}

void Game::update(float seconds) {
    cause_hitches();
    progress_.note_score(score_);
    if (paused_) return;
    VISOR_ZONE("Update");
    const Controls controls = player_ ? *player_ : autopilot();
    const int ticks = std::clamp(static_cast<int>(std::ceil(seconds / longest_tick)), 1, most_ticks);
    for (int done = 0; done < ticks; ++done) {
        VISOR_FRAME_BEGIN("Ticks");
        tick(controls, std::min(seconds / static_cast<float>(ticks), longest_tick));
        VISOR_FRAME_END("Ticks");
    }
    VISOR_PLOT("Drones", static_cast<double>(swarm_.drones().size()));
    VISOR_PLOT("Shield", shield_ * 100);
}

void Game::tick(const Controls& controls, float seconds) {
    VISOR_ZONE("Tick");
    time_ += seconds;
    reinforce(seconds);
    fly(controls, seconds);

    std::array<Vec2, flocks.size()> goals;
    for (std::size_t flock = 0; flock < flocks.size(); ++flock) {
        const float phase = time_ * 0.27f + static_cast<float>(flock) * 1.26f;
        goals[flock] = {13 * std::cos(phase), 6.5f * std::sin(phase * 2)};
    }
    goals[wave_ % flocks.size()] = ship_.position;

    jobs_.add("Run script", [this] { script_.resume(); });
    jobs_.add("Floor springs", [this, seconds] { floor_.step(seconds); });
    swarm_.step(jobs_, goals, seconds);
    collide();
}

// A fiber. Each tick resumes it as a job, on whichever thread is free.
void Game::direct_waves() {
    for (;;) {
        ++wave_;
        [[maybe_unused]] const char* const flock = flocks[wave_ % flocks.size()].name;
        VISOR_FRAME_NAMED("Waves");
        VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "Wave %u: the %s flock attacks", wave_, flock);
        VISOR_SECTION("Attackers", flock);
        VISOR_ZONE("Direct wave");
        for (const float end = time_ + 5; time_ < end;) {
            script_.yield();
        }
    }
}

void Game::reinforce(float seconds) {
    const int wanted = VISOR_PARAMETER_INT("Drones", population, 0, 2000);
    if (random(0, 1) < static_cast<float>(wanted - std::ssize(swarm_.drones())) * seconds) {
        const auto flock = static_cast<std::uint32_t>(random_() % flocks.size());
        swarm_.add({gates_[flock], heading(random(0, 6.3f)), flock});
    }
}

void Game::fly(const Controls& controls, float seconds) {
    VISOR_ZONE_EX(zone, "Fly", 0, category_simulation);
    const Vec2 thrust = controls.move.length() > 1 ? controls.move.unit() : controls.move;
    ship_.velocity += (thrust * 45 - ship_.velocity * 5) * seconds;
    ship_.position += ship_.velocity * seconds;
    ship_.position = {std::clamp(ship_.position.x, 1 - arena.x, arena.x - 1),
                      std::clamp(ship_.position.y, 1 - arena.y, arena.y - 1)};
    aim_ = (aim_ + (controls.target - ship_.position).unit() * (seconds * 30)).unit();
    shield_ = std::min(1.0f, shield_ + seconds * 0.1f);

    reload_in_ -= seconds;
    if (controls.fire && reload_in_ <= 0) {
        reload_in_ = 0.09f;
        for (const float spread : {-0.12f, 0.0f, 0.12f}) {
            shots_.push_back({ship_.position + aim_ * 0.5f, (aim_ + aim_.sideways() * spread) * 20});
        }
    }
    for (Body& shot : shots_) {
        shot.position += shot.velocity * seconds;
    }
    for (Shockwave& shockwave : shockwaves_) {
        if (shockwave.radius == 0) floor_.push(shockwave.position, 7, 14);
        shockwave.radius += seconds * 14 + 0.001f;
    }
    std::erase_if(shockwaves_, [](const Shockwave& shockwave) { return shockwave.radius > 7; });
}

void Game::explode(Drone& drone) {
    drone.alive = false;
    bursts_.push_back({drone.position, random(5, 11), flocks[drone.flock].color});
    floor_.push(drone.position, 2, 2.5f);
}

void Game::collide() {
    VISOR_ZONE_EX(zone, "Collide", 0, category_simulation);
    VISOR_ZONE_TEXTF(zone, "%zu shots in flight", shots_.size());
    std::erase_if(shots_, [this](const Body& shot) {
        Drone* drone = swarm_.touching(shot.position, 0.25f);
        if (drone == nullptr) return outside_arena(shot.position);
        explode(*drone);
        score_ += 10;
        return true;
    });
    while (Drone* drone = swarm_.touching(ship_.position, 0.7f)) {
        explode(*drone);
        shield_ -= 0.02f;
    }
    if (VISOR_PARAMETER_BOOL("Invulnerable", false)) shield_ = 1;
    if (shield_ <= 0) {
        VISOR_BOOKMARK("Ship lost");
        VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "Ship lost with %d points", score_);
        shockwaves_.push_back({ship_.position});
        bursts_.insert(bursts_.end(), 8, {ship_.position, 25, 0xFFFFFF});
        ship_ = {};
        shield_ = 1;
        score_ = 0;
    }
}

}  // namespace sample
