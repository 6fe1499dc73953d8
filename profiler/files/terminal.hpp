// What the commands need of the terminal.
#pragma once

#include <string_view>

namespace visor {

// Lets the terminal show UTF-8, and keeps the system from changing line endings.
void prepare_terminal();

// From now on Ctrl+C, a request to terminate and a closed terminal are counted instead of ending the program.
void count_interrupts();
int interrupts();

// Replaces the previous such line, if stderr is a terminal. Empty text clears it.
void show_progress(std::string_view text);

}  // namespace visor
