// Numbers and the game's text, as the views and the reports write them.
#pragma once

#include <string>
#include <string_view>

#include "worker/model/basics.hpp"

namespace visor {

// Three significant digits and a unit: "16.7 ms".
std::string format_time(Time length);
// A moment of the recording, with as many decimals as it needs, down to `precision`: "12.034501 s".
std::string format_moment(Time time, Time precision = 1000);
// Three significant digits, or a whole number. It must not be negative.
std::string format_number(double number);
// A plot's value, which may be of any size or not a number.
std::string format_value(double value);
// "1,234,567"
std::string format_count(std::uint64_t count);
// Three significant digits and a unit, in powers of 1,024: "1.50 MB".
std::string format_bytes(std::uint64_t bytes);
// "1 zone", "2 zones"
std::string format_count(std::uint64_t count, std::string_view noun);

// The game's text on one line, cut short after about `limit` bytes.
std::string shown(std::string_view text, std::size_t limit = 120);
// The game's text in quotes, which a spreadsheet takes for text.
std::string csv_cell(std::string_view bytes);

// "file.cpp:12", without the folders; with no file, its function.
std::string short_location(const Site& site);
std::string site_name(const Site& site);
std::string track_name(const Track& track);

}  // namespace visor
