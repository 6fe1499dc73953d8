// What the window shows besides the inspector: the start page, questions, and the strips along the top.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "overlay/views/canvas.hpp"
#include "worker/stream/discovery.hpp"

namespace visor {

struct Choice {
    const char* label;
    std::function<void()> act;
};

// Fills `area` with a window that the keyboard can move through. Call ImGui::End() after it.
void begin_page(const char* id, const Rect& area, float widest);

// Takes a line or more off the top of `area`. `progress` is from 0 to 1, or negative if it is not known.
void put_strip(Rect& area, std::string_view text, ImU32 color, const std::vector<Choice>& choices,
               std::optional<float> progress = {});

// It takes the whole window until it is answered, so that no key reaches the views.
struct Question {
    enum class Field : std::uint8_t { none, plain, secret };

    std::string title;
    std::string text;
    std::vector<Choice> choices;  // the first has the focus; Cancel is added
    Field field = Field::none;
    std::string typed;
    bool is_new = true;
};

// What the user chose to do, which is nothing for Cancel; none while it is open.
std::optional<std::function<void()>> put_question(Question& question, const Rect& area);

class StartPage {
public:
    struct Request {
        std::string source;  // a file or an address, if one was chosen
        bool browses = false;
        bool wants_help = false;
    };

    Request show(const Rect& area, const std::vector<std::string>& recent_files);

private:
    struct ListedFile {
        std::filesystem::path path;
        std::filesystem::file_time_type written;
        std::uintmax_t bytes = 0;
    };

    void look_around(const std::vector<std::string>& recent_files);
    static void put_files(const char* title, const std::vector<ListedFile>& files, Request& request);

    std::string typed_;
    Time looked_at_ = 0;
    int shown_in_frame_ = -2;
    std::vector<ListeningGame> games_;
    std::vector<ListedFile> recent_;
    std::filesystem::file_time_type folder_written_;
    std::vector<ListedFile> captures_;
};

}  // namespace visor
