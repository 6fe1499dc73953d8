// The enemy: flocks of drones that roam the arena and take turns to hunt the player.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "samples/game/jobs.hpp"
#include "samples/game/scene.hpp"
#include "samples/game/scratch.hpp"

namespace sample {

struct Flock {
    const char* name;
    std::uint32_t color;
};

constexpr std::array<Flock, 5> flocks = {
    {{"rose", 0xFF2070}, {"amber", 0xFF8010}, {"lime", 0x50FF30}, {"teal", 0x10E0D0}, {"violet", 0x9040FF}}};

struct Drone {
    Vec2 position;
    Vec2 velocity;
    std::uint32_t flock = 0;
    bool alive = true;
};

class Swarm {
public:
    void add(const Drone& drone) { drones_.push_back(drone); }
    std::span<const Drone> drones() const { return drones_; }

    // Removes the dead, and moves each flock towards its goal.
    void step(Jobs& jobs, const std::array<Vec2, flocks.size()>& goals, float seconds);
    // A live drone within `radius`, which is at most 1, or null. It is valid until the next step or add.
    Drone* touching(Vec2 position, float radius);
    void draw(std::vector<Sprite>& sprites) const;

private:
    static constexpr int columns = 2 * static_cast<int>(arena.x) + 2;
    static constexpr int rows = 2 * static_cast<int>(arena.y) + 2;

    static int cell_of(Vec2 position);
    void sort_into_cells();
    // Three rows of three cells, as indices.
    std::array<std::span<const int>, 3> around(Vec2 position) const;
    Vec2 steering(const Drone& drone, Vec2 goal) const;

    std::vector<Drone> drones_;
    Scratch scratch_;
    std::span<int> by_cell_;                             // in the scratch
    std::array<int, columns * rows + 1> cell_starts_{};  // into by_cell_
};

}  // namespace sample
