#include "samples/game/swarm.hpp"

#include <numeric>

#include <visor/visor.hpp>

#include "samples/game/categories.hpp"

namespace sample {

// Cells are one unit square, with an empty border so that every cell in use has eight neighbours.
int Swarm::cell_of(Vec2 position) {
    const int column = std::clamp(static_cast<int>(position.x + arena.x) + 1, 1, columns - 2);
    const int row = std::clamp(static_cast<int>(position.y + arena.y) + 1, 1, rows - 2);
    return row * columns + column;
}

void Swarm::sort_into_cells() {
    VISOR_ZONE_EX(zone, "Sort into cells", 0, category_simulation);
    cell_starts_.fill(0);
    for (const Drone& drone : drones_) {
        ++cell_starts_[cell_of(drone.position)];
    }
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    by_cell_ = scratch_.make<int>(drones_.size());
    for (int index = 0; index < std::ssize(drones_); ++index) {
        by_cell_[--cell_starts_[cell_of(drones_[index].position)]] = index;
    }
}

std::array<std::span<const int>, 3> Swarm::around(Vec2 position) const {
    const auto row = [this](int middle) {
        return std::span<const int>(by_cell_.begin() + cell_starts_[middle - 1],
                                    by_cell_.begin() + cell_starts_[middle + 2]);
    };
    const int cell = cell_of(position);
    return {row(cell - columns), row(cell), row(cell + columns)};
}

Vec2 Swarm::steering(const Drone& drone, Vec2 goal) const {
    VISOR_ZONE_EX(zone, "Steer drone", 0x56B4E9, category_detail);
    Vec2 apart;
    Vec2 along;
    for (const std::span<const int> row : around(drone.position)) {
        for (const int index : row) {
            const Drone& other = drones_[index];
            const Vec2 away = drone.position - other.position;
            const bool mate = other.flock == drone.flock;
            apart += away.unit() * std::max(0.0f, (mate ? 0.5f : 0.9f) - away.length());
            if (mate) along += other.velocity;
        }
    }
    const Vec2 inside = {std::clamp(drone.position.x, 1.5f - arena.x, arena.x - 1.5f),
                         std::clamp(drone.position.y, 1.5f - arena.y, arena.y - 1.5f)};
    return apart * 45 + along.unit() * 7 + (goal - drone.position).unit() * 5 + (inside - drone.position) * 25;
}

void Swarm::step(Jobs& jobs, const std::array<Vec2, flocks.size()>& goals, float seconds) {
    VISOR_ZONE_EX(zone, "Swarm", 0, category_simulation);
    std::erase_if(drones_, [](const Drone& drone) { return !drone.alive; });
    VISOR_ZONE_VALUE(zone, std::ssize(drones_));
    scratch_.reset();
    sort_into_cells();

    const std::span<Vec2> forces = scratch_.make<Vec2>(drones_.size());
    for (std::uint32_t flock = 0; flock < flocks.size(); ++flock) {
        jobs.add(std::string("Steer ") + flocks[flock].name + " flock", [this, forces, flock, goal = goals[flock]] {
            for (std::size_t index = 0; index < drones_.size(); ++index) {
                if (drones_[index].flock == flock) forces[index] = steering(drones_[index], goal);
            }
        });
    }
    jobs.finish();

    VISOR_ZONE_EX(moving, "Move drones", 0, category_simulation);
    for (std::size_t index = 0; index < drones_.size(); ++index) {
        Drone& drone = drones_[index];
        const Vec2 velocity = drone.velocity + forces[index] * seconds;
        drone.velocity = velocity.unit() * std::clamp(velocity.length(), 2.5f, 4.5f);
        drone.position += drone.velocity * seconds;
    }
}

Drone* Swarm::touching(Vec2 position, float radius) {
    for (const std::span<const int> row : around(position)) {
        for (const int index : row) {
            Drone& drone = drones_[index];
            if (drone.alive && (drone.position - position).squared() < radius * radius) return &drone;
        }
    }
    return nullptr;
}

void Swarm::draw(std::vector<Sprite>& sprites) const {
    VISOR_ZONE_EX(zone, "Draw swarm", 0, category_drawing);
    for (const Drone& drone : drones_) {
        if (!drone.alive) continue;
        sprites.push_back({drone.position, drone.velocity.unit() * 0.2f, 0.14f, Shape::dart, flocks[drone.flock].color,
                           drone.velocity.length() * 0.5f});
    }
}

}  // namespace sample
