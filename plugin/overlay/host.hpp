// Who draws the overlay or feeds it input.
#pragma once

namespace visor {

// Where both are present the game takes precedence, in drawing and in input separately.
enum class Host { game, layer };

}  // namespace visor
