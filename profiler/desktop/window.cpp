#include "profiler/desktop/window.hpp"

#include <cmath>
#include <utility>

#include <SDL3/SDL.h>
#include <SDL3/SDL_vulkan.h>
#include <backends/imgui_impl_sdl3.h>
#include <imgui_internal.h>

#include "client/text.hpp"
#include "overlay/new_frame.hpp"
#include "overlay/views/theme.hpp"

namespace visor {
namespace {

constexpr int least_side = 400;

[[noreturn]] void quit_sdl_with(const std::string& problem) {
    const std::string message = problem + " (" + SDL_GetError() + "); visor --help lists the commands that need none";
    SDL_Quit();
    throw std::runtime_error(message);
}

void start_sdl() {
    // A game under `visor run` passes the layer on to the programs that it starts.
    SDL_setenv_unsafe("VISOR_DISABLE_LAYER", "1", 1);
    SDL_SetAppMetadata("Visor", nullptr, "visor");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // SDL would rather use XWayland, which blurs a scaled window, than a compositor that cannot pace its frames.
    if (!text_of(SDL_getenv("WAYLAND_DISPLAY")).empty()) SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "wayland,x11");
    if (!SDL_Init(SDL_INIT_VIDEO)) quit_sdl_with("the desktop profiler needs an X11 or Wayland display");
    if (!SDL_Vulkan_LoadLibrary(nullptr)) quit_sdl_with("the desktop profiler needs a Vulkan driver");
}

SDL_Window* open_window(WindowShape shape) {
    const SDL_DisplayID display = SDL_GetPrimaryDisplay();
    if (shape.width < least_side || shape.height < least_side) {
        const float scale = std::max(SDL_GetDisplayContentScale(display), 1.0F);
        shape.width = static_cast<int>(1600 * scale);
        shape.height = static_cast<int>(960 * scale);
    }
    SDL_Rect room{0, 0, 8192, 8192};
    SDL_GetDisplayUsableBounds(display, &room);
    const SDL_WindowFlags flags = SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY;
    SDL_Window* window = SDL_CreateWindow("Visor", std::min(shape.width, room.w), std::min(shape.height, room.h),
                                          flags | (shape.maximized ? SDL_WINDOW_MAXIMIZED : 0));
    if (!window) quit_sdl_with("the desktop profiler needs a window");
    SDL_SetWindowMinimumSize(window, least_side, least_side);
    return window;
}

// ImGui's backend takes its coordinates for the window system's, and ours are pixels.
void place_input_method(ImGuiContext* /*context*/, ImGuiViewport* /*viewport*/, ImGuiPlatformImeData* data) {
    auto* window = static_cast<SDL_Window*>(ImGui::GetPlatformIO().Platform_ImeUserData);
    if (!data->WantVisible && !data->WantTextInput) return static_cast<void>(SDL_StopTextInput(window));
    const auto units = [&](float pixels) { return static_cast<int>(pixels / SDL_GetWindowPixelDensity(window)); };
    const SDL_Rect caret{units(data->InputPos.x), units(data->InputPos.y), 1, units(data->InputLineHeight)};
    SDL_SetTextInputArea(window, &caret, 0);
    if (!SDL_TextInputActive(window)) SDL_StartTextInput(window);
}

void take_event(SDL_Event& event, SDL_Window* window, Window::Events& events) {
    events.any = true;
    events.input = events.input || (event.type >= SDL_EVENT_KEY_DOWN && event.type <= SDL_EVENT_MOUSE_WHEEL);
    events.exposed = events.exposed || event.type == SDL_EVENT_WINDOW_EXPOSED;
    events.quit = events.quit || event.type == SDL_EVENT_QUIT;
    if (event.type == SDL_EVENT_DROP_FILE && !events.dropped) events.dropped = event.drop.data;
    if (event.type == SDL_EVENT_MOUSE_MOTION) {
        event.motion.x *= SDL_GetWindowPixelDensity(window);
        event.motion.y *= SDL_GetWindowPixelDensity(window);
    }
    // ImGui has no key for the plus that many layouts have where others have the right bracket.
    const bool is_key = event.type == SDL_EVENT_KEY_DOWN || event.type == SDL_EVENT_KEY_UP;
    if (is_key && event.key.key == SDLK_PLUS) event.key.key = SDLK_EQUALS;
    ImGui_ImplSDL3_ProcessEvent(&event);
}

void take_dialog_answer(void* pointer, const char* const* paths, int /*filter*/) {
    const std::unique_ptr<std::shared_ptr<DialogAnswer>> owner(static_cast<std::shared_ptr<DialogAnswer>*>(pointer));
    DialogAnswer& answer = **owner;
    answer.failed = paths == nullptr;
    if (paths && *paths) answer.path = *paths;
    answer.is_in = true;
}

}  // namespace

Window::Window(const WindowShape& shape) {
    start_sdl();
    window_ = open_window(shape);
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;
    io.ConfigInputTextCursorBlink = false;  // it would keep an idle window drawing
    load_font();
    ImGui_ImplSDL3_InitForVulkan(window_);
    ImGui::GetPlatformIO().Platform_SetImeDataFn = place_input_method;
    ImGui::GetPlatformIO().Platform_ImeUserData = window_;
    ImGui::GetCurrentContext()->ConfigNavWindowingKeyNext = ImGui::GetCurrentContext()->ConfigNavWindowingKeyPrev = 0;
}

Window::~Window() {
    ImGui_ImplSDL3_Shutdown();
    ImGui::DestroyContext();
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

bool Window::is_visible() const {
    return (SDL_GetWindowFlags(window_) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED)) == 0;
}

Time Window::refresh_interval() const {
    const SDL_DisplayMode* mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window_));
    return static_cast<Time>(1e9F / std::clamp(mode ? mode->refresh_rate : 0, 60.0F, 240.0F));
}

void Window::note_shape(WindowShape& shape) const {
    const SDL_WindowFlags flags = SDL_GetWindowFlags(window_);
    if (flags & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_FULLSCREEN)) return;
    shape.maximized = (flags & SDL_WINDOW_MAXIMIZED) != 0;
    if (!shape.maximized) SDL_GetWindowSize(window_, &shape.width, &shape.height);
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_)) SDL_SetWindowTitle(window_, title.c_str());
}

Window::Events Window::wait(std::optional<Time> limit) {
    Events events;
    SDL_Event event;
    for (bool has_one = SDL_WaitEventTimeout(&event, limit ? static_cast<Sint32>(*limit / millisecond) : -1); has_one;
         has_one = SDL_PollEvent(&event)) {
        take_event(event, window_, events);
    }
    // Whatever asked for a wake before this is seen by the frame that follows.
    if (is_woken_.exchange(false)) events.any = true;
    return events;
}

std::function<void()> Window::waker() {
    return [this] {
        SDL_Event event{.type = SDL_EVENT_USER};
        if (!is_woken_.exchange(true)) SDL_PushEvent(&event);
    };
}

void Window::begin_frame(float zoom) {
    // In steps that make the font a whole number of pixels.
    const float scale = std::round(std::clamp(SDL_GetWindowDisplayScale(window_) * zoom, 0.6F, 8.0F) * 15) / 15;
    if (std::exchange(scale_, scale) != scale) apply_theme(scale);
    ImGui_ImplSDL3_NewFrame();
    int width = 0;
    int height = 0;
    SDL_GetWindowSizeInPixels(window_, &width, &height);
    ImGui::GetIO().DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    ImGui::GetIO().DisplayFramebufferScale = {1, 1};
    new_imgui_frame();
}

std::shared_ptr<const DialogAnswer> Window::ask_for_file(const std::string& title, bool to_save,
                                                         const std::filesystem::path& folder) {
    static SDL_DialogFileFilter filters[] = {{"Captures and traces", "visor;json;fxt;zst"}, {"All files", "*"}};
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetPointerProperty(properties, SDL_PROP_FILE_DIALOG_WINDOW_POINTER, window_);
    SDL_SetPointerProperty(properties, SDL_PROP_FILE_DIALOG_FILTERS_POINTER, filters);
    SDL_SetNumberProperty(properties, SDL_PROP_FILE_DIALOG_NFILTERS_NUMBER, std::size(filters));
    SDL_SetStringProperty(properties, SDL_PROP_FILE_DIALOG_TITLE_STRING, title.c_str());
    // SDL hands the portal this as a folder, so it cannot suggest a name. The slash tells zenity the same.
    SDL_SetStringProperty(properties, SDL_PROP_FILE_DIALOG_LOCATION_STRING, (folder / "").string().c_str());
    const auto answer = std::make_shared<DialogAnswer>();
    SDL_ShowFileDialogWithProperties(to_save ? SDL_FILEDIALOG_SAVEFILE : SDL_FILEDIALOG_OPENFILE, take_dialog_answer,
                                     new std::shared_ptr<DialogAnswer>(answer), properties);
    SDL_DestroyProperties(properties);
    return answer;
}

}  // namespace visor
