// All that the desktop profiler's window shows and does. It is used on the window's thread alone.
#pragma once

#include <future>
#include <list>

#include "profiler/desktop/document.hpp"
#include "profiler/desktop/main_loop.hpp"
#include "profiler/desktop/pages.hpp"
#include "profiler/desktop/window.hpp"

namespace visor {

class Workbench {
public:
    Workbench(DesktopOptions options, Window& window, Preferences& preferences);
    // Cancels its tasks and waits for them.
    ~Workbench();
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;

    // Within an ImGui frame.
    void show();
    // Whether the frame that was just built is better not seen, but built again.
    bool wait_for_renewal() { return document_ && document_->wait_for_renewal(); }
    // How soon it needs another frame, if nothing wakes the window before.
    std::optional<Time> patience() const;

    // What is open stays until the new file has been read.
    void open_file(const std::filesystem::path& path);
    // It may ask about annotations first, or wait for a save.
    void quit();
    bool has_quit() const { return has_quit_; }

private:
    using Action = std::function<void()>;
    using PathAction = std::function<void(const std::filesystem::path&)>;

    // Long work on a thread of its own, which returns what is left to do on the window's.
    struct Task {
        enum class Kind : std::uint8_t { open, baseline, save };

        Kind kind{};
        std::string title;
        std::string failure;  // how the message begins if it throws
        Progress progress;
        std::future<Action> result;
        std::jthread thread;  // last, so that it is joined first
    };
    struct FileRequest {
        std::string title;
        bool to_save = false;
        std::string suggestion;
        PathAction use;
        std::shared_ptr<const DialogAnswer> answer;
    };
    struct Problem {
        std::string text;
        std::vector<Choice> remedies;
    };

    void report(const std::string& text, std::vector<Choice> remedies = {});
    void follow_shortcuts();
    void put_strips(Rect& area);
    void put_document_strips(Rect& area);
    void put_heading();
    void show_start_page(const Rect& area);
    void show_document(const Rect& area);
    void show_question(const Rect& area);
    void show_help_page(const Rect& area);

    // These are in workbench_files.cpp.
    void open(const std::string& source);
    void join(const Address& address, const std::string& token);
    void reopen();
    void follow_joining();
    void adopt(const std::shared_ptr<CaptureFile>& file, const JoinedGame& remote);
    void leave_document(const Action& then);
    void close();
    void store_notes();
    void browse();
    void choose_baseline();
    void save_as(const std::optional<SaveRequest>& part = {}, const Action& then = {});
    void save(const std::filesystem::path& path, const std::optional<SaveRequest>& part, const Action& then);
    void ask_for_file(FileRequest request);
    void ask_for_typed_path(const FileRequest& request);
    void follow_dialog();
    void use_path(const FileRequest& request, std::filesystem::path path, bool is_from_dialog);
    void start_task(Task::Kind kind, std::string title, std::string failure, std::function<Action(Progress&)> work);
    void cancel_tasks(Task::Kind kind);
    void follow_tasks();

    const DesktopOptions options_;
    Window& window_;
    Preferences& preferences_;
    PictureTexture texture_;
    NoticeBanner notice_;
    StartPage start_page_;
    std::unique_ptr<Document> document_;
    JoinedGame joining_;
    std::list<Task> tasks_;
    Action after_saves_;  // what the user asked for while one was under way
    std::optional<FileRequest> dialog_;
    std::optional<Question> question_;
    std::string typed_;  // in answer to the last question
    Problem problem_;
    bool shows_help_ = false;
    bool wants_to_close_ = false;  // once the inspector has returned
    bool has_quit_ = false;
};

}  // namespace visor
