// Samples, stacks and scheduling: in the timeline, as trees and tables, and down to the instruction.
#include <fstream>

#include "tests/overlay/views/activities.hpp"
#include "tests/support/process.hpp"
#include "worker/collector/stack_table.hpp"

namespace visor::test {
namespace {

// main() calls solve(), which has dot() inlined and calls the C library's memcpy().
class SampledGame : public Activities {
protected:
    static constexpr CodeAddress in_main = code_address(1, 0x104);
    static constexpr CodeAddress solve = code_address(1, 0x200);
    static constexpr CodeAddress in_dot = code_address(1, 0x203);
    static constexpr CodeAddress calls_memcpy = code_address(1, 0x20B);
    static constexpr CodeAddress in_memcpy = code_address(2, 0x10);

    SampledGame() {
        std::ofstream(source)
            << "float dot() { return a * b; }\nvoid solve() {\n    sum += dot();\n    copy(all);\n}\n";
        list<Module>({{"/games/arena"}, {"/usr/lib/libc.so.6"}});
        list<Sampling>({{1000}});
        locate({in_main, code_address(1, 0x100), "", {{"main", source, 9}}});
        locate({code_address(1, 0x100), code_address(1, 0x100), "", {{"main", source, 8}}});
        locate({solve, solve, "", {{"Physics::solve", source, 2}}});
        locate({in_dot, solve, "", {{"dot", source, 1}, {"Physics::solve", source, 3}}});
        locate({calls_memcpy, solve, "", {{"Physics::solve", source, 4}}});
        locate({in_memcpy, in_memcpy, "", {{"memcpy"}}});
        // add eax, 1; dec ecx; jne to the start; call main; ret
        game->builder().add(code_series<SymbolCode>,
                            SymbolCode{solve, "\x83\xC0\x01\xFF\xC9\x75\xF9\xE8\xF4\xFE\xFF\xFF\xC3"});
        for (int index = 1; index <= 10; ++index) {
            const Sample sample = index <= 6 ? Sample{at(index), in_dot, stack({in_main}), millisecond}
                                  : index <= 8
                                      ? Sample{at(index), in_memcpy, stack({calls_memcpy, in_main}), millisecond}
                                      : Sample{at(index), in_main, {}, millisecond};
            game->builder().add(Series{BlockType::samples, raw(main)}, sample);
        }
        screen.overlay.workspace().layout.panel_share = 0.5F;
    }

    void locate(const CodeLocation& location) { game->builder().add(code_series<CodeLocation>, location); }
    StackId stack(const std::vector<CodeAddress>& addresses) {
        return stacks.intern(addresses, [](CodeAddress) {});
    }
    void open_table() {
        inspect();
        chord(ImGuiKey_LeftCtrl, ImGuiKey_L);
        screen.click("Table");
    }

    ScratchFolder folder;
    const std::string source = folder / "physics.cpp";
    StackTable stacks{game->builder(), 100};
};

TEST_F(SampledGame, HasRowsForSamplesCoresAndTheCostOfStacks) {
    using State = ThreadSpan::State;
    for (const ThreadSpan span : {ThreadSpan{at(0), at(1), State::running, 3},
                                  {at(1), at(2), State::running, 3},
                                  {at(2), at(5), State::preempted, 3},
                                  {at(5), at(16), State::waiting, 3}}) {
        game->builder().add(Series{BlockType::thread_spans, raw(main)}, span);
    }
    game->builder().add(Series{BlockType::stack_costs, raw(main)}, StackCost{at(12), at(14)});
    inspect();
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("samples Physics::solve 8.00 ms main 2.00 ms"),
                                     HasSubstr("on core core 3 2.00 ms pre-empted 3.00 ms waiting 11.0 ms"),
                                     HasSubstr("taking a stack 2.00 ms")));
    EXPECT_GT(pixels(colors::stack_cost), 500);
    EXPECT_THAT(hover("update"), ContainsRegex("Running [^;]+; waiting [^,]+, pre-empted [1-3]"));
}

TEST_F(SampledGame, ListsThreadsWithNoZonesLastAndKeepsTheEndOfALongName) {
    const TrackId driver = game->track("driver");
    const CodeAddress grow = code_address(1, 0x300);
    locate({grow, grow, "", {{"engine::containers::Array<engine::physics::Contact, engine::Arena>::grow"}}});
    game->builder().add(Series{BlockType::samples, raw(driver)}, Sample{at(5), grow, {}, millisecond});
    game->zone(game->track("solver"), game->site("contacts"), at(1), at(9));
    screen.overlay.workspace().layout.panel_share = 0.25F;
    inspect();
    EXPECT_LT(screen.find("solver").min.y, screen.find("driver").min.y);
    EXPECT_THAT(screen.text(), HasSubstr("samples Array<…>::grow"));
    chord(ImGuiKey_LeftCtrl, ImGuiKey_L);
    EXPECT_THAT(screen.text(), HasSubstr("Array<…>::grow 1 main 10"));
}

TEST_F(SampledGame, HasAFlameGraphAndATableThatCanHideAndList) {
    inspect();
    chord(ImGuiKey_LeftCtrl, ImGuiKey_L);
    EXPECT_THAT(screen.text(),
                AllOf(HasSubstr("main 10\nPhysics::solve 8\nmemcpy 2"), HasSubstr("that needs privilege")));
    screen.click("Table");
    EXPECT_THAT(screen.text(), HasSubstr("Physics::solve 6 60.0% 8 80.0% physics.cpp:2\nmain 2 20.0% 10 100.0% "
                                         "physics.cpp:8\nmemcpy 2 20.0% 2 20.0% libc.so.6"));
    screen.click("Hide external");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Physics::solve 8 80.0% 8 80.0%"), Not(HasSubstr("memcpy"))));
    screen.click("List inlined");
    EXPECT_THAT(screen.text(), HasSubstr("dot, inlined in Physics::solve 6 60.0% 6 60.0%"));
    screen.click("Shares of symbol");
    EXPECT_THAT(screen.text(), HasSubstr("dot, inlined in Physics::solve 6 75.0% 6 75.0%"));
}

TEST_F(SampledGame, KeepsWaitStacksApartAndSaysWhatTheyNeed) {
    open_table();
    screen.click("Wait stacks");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("need privilege"), Not(HasSubstr("memcpy"))));
    screen.click("Sample");
    EXPECT_EQ(screen.overlay.take_requests().sample_hz, 0U);
}

TEST_F(SampledGame, ShowsSourceBesideAssemblyAndFollowsACall) {
    screen.overlay.workspace().disassemble = disassemble;
    open_table();
    screen.click("physics.cpp:2");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Physics::solve 8 samples, 6 in its own code"),
                                     ContainsRegex("75.0% 60.0% 3 sum"), ContainsRegex("25.0% 20.0% 4 copy"),
                                     HasSubstr("75.0% 60.0% 203 dec ecx"), HasSubstr("25.0% 20.0% 207 call main")));
    const DrawnText call = screen.find("call");
    screen.click(call.centre());
    EXPECT_THAT(screen.text(), HasSubstr("main 10 samples, 2 in its own code"));
    open_tab("Back");
    EXPECT_THAT(screen.text(), HasSubstr("Physics::solve 8 samples"));
}

TEST_F(SampledGame, AZoneHasItsStackAndItsSourceFindsItsSymbol) {
    const TrackId solver = game->track("solver");
    game->begin(solver, game->site(Site{"contacts", "solve", source, 2}), at(1));
    game->annotate(solver, {.stack = stack({in_dot, in_main})});
    game->end(solver, at(9));
    inspect();
    EXPECT_THAT(hover("contacts"),
                HasSubstr("dot (physics.cpp:1, inlined)\nPhysics::solve (physics.cpp:3)\nmain (physics.cpp:9)"));
    screen.click("contacts");
    chord(ImGuiKey_LeftCtrl, ImGuiKey_U);
    screen.click("Samples and assembly");
    EXPECT_THAT(screen.text(),
                AllOf(HasSubstr("Physics::solve 8 samples"), HasSubstr("The desktop profiler shows its assembly")));
}

TEST_F(SampledGame, MemoryHasTreesAndWhatWasNeverFreed) {
    const SiteId heap = game->site("heap");
    const Allocation kept{0x10, 2048, at(1), main, {}, stack({calls_memcpy, in_main})};
    const Allocation brief{0x20, 1024, at(2), main, {}, stack({in_main})};
    game->builder().add(heap, MemoryEvent{at(1), MemoryEvent::Kind::allocated, kept});
    game->builder().add(heap, MemoryEvent{at(2), MemoryEvent::Kind::allocated, brief});
    game->builder().add(heap, MemoryEvent{at(3), MemoryEvent::Kind::freed, brief});
    list<Pool>({{heap, 2048, 1, 3072}});
    inspect();
    screen.click("Memory");
    screen.click("By stack");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("main 3.00 KB"), HasSubstr("Physics::solve 2.00 KB")));
    screen.click("Never freed");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("main 2.00 KB"), HasSubstr("Physics::solve 2.00 KB")));
}

}  // namespace
}  // namespace visor::test
