// The fixture for the views of what a game marks beyond zones, and for others that need only a small game.
#pragma once

#include <gmock/gmock.h>

#include "overlay/views/theme.hpp"
#include "tests/overlay/views/screen.hpp"
#include "tests/overlay/views/small_game.hpp"
#include "worker/blocks/tables.hpp"

namespace visor::test {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Ten frames of SmallGame. Inspect mode opens at the ninth, from whose start at() counts.
class Activities : public testing::Test {
protected:
    explicit Activities(Display display = {1920, 1080}) : screen(game, display) { game->play(10); }

    static Time at(double milliseconds) { return 128 * millisecond + static_cast<Time>(milliseconds * 1e6); }

    void inspect() {
        game->publish();
        screen.inspect();
    }
    template <typename Kind>
    void list(const std::vector<Kind>& records) {
        game->builder().emit(encode_list(records));
    }
    // The tab bar is drawn after the timeline, whose rows may have the same name.
    void open_tab(std::string_view title) {
        const std::vector<DrawnText> texts = screen.texts();
        screen.click(screen.find(title, std::ranges::count(texts, title, &DrawnText::text) - 1).centre());
    }
    void chord(ImGuiKey modifier, ImGuiKey key) {
        screen.overlay.press_key(modifier, true);
        screen.tap(key);
        screen.overlay.press_key(modifier, false);
        screen.settle();
    }
    std::string hover(std::string_view text, std::size_t skip = 0) {
        screen.move(screen.find(text, skip).centre());
        return screen.text();
    }
    int pixels(ImU32 color) const { return screen.picture().count_near(pixel_of(color), 2); }
    // The row of pixels through the middle of a text.
    Picture line_through(const DrawnText& text) const {
        return screen.picture().crop({0, static_cast<int>(text.centre().y), screen.display.width, 1});
    }

    void use(const LockUse& use) { game->builder().add(use.contended ? contended_locks : quiet_locks, use); }
    LockUse hold(TrackId track, Time start, Time end, bool contended = true) const {
        return {start, start, end, 0x1000, queue, track, streaming, {}, {}, false, true, contended};
    }
    LockUse wait(TrackId track, Time start, Time acquired, Time end, TrackId blocker) const {
        return {start, acquired, end, 0x1000, queue, track, {}, blocker, streaming, false, true, true};
    }

    // Worker 1 holds "queue" from 1 to 5, main waits from 2 and holds it until 7, and worker 2 reads "assets".
    void add_locks() {
        use(hold(worker, at(1), at(5)));
        use(wait(main, at(2), at(5), at(7), worker));
        use({at(8), at(8), at(11), 0x2000, game->site("assets"), other, {}, {}, {}, true, true, false});
    }

    void allocate(SiteId pool, std::uint64_t address, std::uint64_t size, Time time, SiteId zone, Time freed = 0) {
        const Allocation allocation{address, size, time, main, zone};
        game->builder().add(pool, MemoryEvent{time, MemoryEvent::Kind::allocated, allocation});
        if (freed > 0) game->builder().add(pool, MemoryEvent{freed, MemoryEvent::Kind::freed, allocation});
    }

    void add_memory() {
        const SiteId heap = game->site(Site{.name = "heap", .unit = Unit::bytes});
        const SiteId textures = game->site(Site{.name = "textures", .unit = Unit::bytes});
        allocate(heap, 0xA0, 2048, millisecond, SiteId::none);
        allocate(heap, 0xB0, 100, at(1), streaming, at(2));
        allocate(heap, 0xC0, 300, at(3), streaming, at(20));
        allocate(textures, 0xD0, 3 << 20, at(4), game->site("upload"));
        list<Pool>({{heap, 2048, 1, 2348}, {textures, 3 << 20, 1, 3 << 20, true}});
        game->add(textures, PlotPoint{at(0), 1 << 20});
        game->add(textures, PlotPoint{at(4), 3 << 20});
        game->add(game->site(Site{.name = "CPU load: game", .unit = Unit::percent}), PlotPoint{at(0), 24.6});
    }

    void add_jobs() {
        game->builder().add(Flow{at(1), at(3), at(6), 0x10, 0x7, decode, main, other});
        game->builder().add(Flow{at(7), at(11), at(12), 0x11, 0, decode, main, worker});
        const SiteId request = game->site("request");
        game->builder().add(Span{at(1), at(9), 1, request, main, worker, ZoneState::whole, "rock.ktx"});
        game->builder().add(Span{at(4), at(14), 2, request, main, other, ZoneState::whole, "tree.ktx"});
    }

    // Its one zone lasts from 1 to 13, and it is suspended from 4 to 10.
    void add_fiber() {
        const TrackId fiber{50};
        ZoneEncoder& zones = game->builder().add_track({fiber, "loader", 0, true}, 0);
        zones.begin(game->site(Site{.name = "parse", .color = 0x20E0E0}), at(1));
        zones.end(at(13));
        game->builder().add(FiberRun{at(1), at(4), fiber, worker});
        game->builder().add(FiberRun{at(10), at(13), fiber, other});
    }

    void add_sections() {
        game->builder().add(Section{0, 48 * millisecond, 1, ZoneState::whole, "level", "Forest"});
        game->builder().add(Section{96 * millisecond, at(16), 2, ZoneState::whole, "level", "Caves"});
        game->builder().add(Section{at(2), at(9), 3, ZoneState::whole, "level", "Boss"});
        list<Section>({{at(5), game->now, 4, ZoneState::open, "menu", "Map"}});
    }

    void add_facts() {
        list<Parameter>({{"enemies", Parameter::Kind::integer, 40, 0, 100},
                         {"shadows on", Parameter::Kind::boolean, 1, 0, 1},
                         {"explode", Parameter::Kind::trigger},
                         {"seed", Parameter::Kind::integer, 7, INT32_MIN, INT32_MAX}});
        list<HostFact>({{"processor", "Z80"}});
        list<Tag>({{"build", "1234"}});
    }

    void add_everything() {
        add_locks();
        add_memory();
        add_jobs();
        add_fiber();
        add_sections();
        add_facts();
        game->builder().add(Bookmark{at(12), "it stuttered"});
        game->add(Message{at(3), main, VISOR_SEVERITY_WARNING, "rock.ktx was not cached"});
    }

    std::shared_ptr<SmallGame> game = std::make_shared<SmallGame>();
    Screen screen;
    const TrackId main = game->main_thread;
    const TrackId worker = game->workers[0];
    const TrackId other = game->workers[1];
    const SiteId queue = game->site("queue");
    const SiteId streaming = game->site("streaming");
    const SiteId decode = game->site("decode");
};

class SmallScreen : public Activities {
protected:
    SmallScreen() : Activities({1280, 720}) {}
};

}  // namespace visor::test
