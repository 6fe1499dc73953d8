// What the player has achieved. Any thread may read it, and the autosave does so for a long time.
#pragma once

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include <visor/visor.hpp>

namespace sample {

class Progress {
public:
    void note_score(int score) {
        VISOR_ZONE("Note score");
        const std::unique_lock lock(mutex_);
        best_score_ = std::max(best_score_, score);
    }

    // Gives `reader` the best score, which cannot change until it returns.
    template <typename Reader>
    void read(Reader reader) const {
        const std::shared_lock lock(mutex_);
        reader(best_score_);
    }

private:
    mutable VISOR_LOCKABLE(std::shared_mutex, mutex_, "Progress");
    int best_score_ = 0;
};

}  // namespace sample
