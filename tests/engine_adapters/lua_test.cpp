// The Lua module in each interpreter, and the headers in a host.
#include <gmock/gmock.h>

#include "tests/engine_adapters/zone_outline.hpp"
#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

class LuaProgram : public testing::Test {
protected:
    Outcome record(const Words& command, const std::string& modules = "") {
        Outcome outcome = run(command, {"VISOR_OUTPUT=" + output, "LUA_CPATH=" + modules + "/?.so"});
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
        capture = std::filesystem::exists(output) ? open_capture(output) : nullptr;
        return outcome;
    }

    ScratchFolder folder;
    std::string output = folder / "run.visor";
    SnapshotPtr capture;
};

class Lua : public LuaProgram, public testing::WithParamInterface<std::string> {
protected:
    // Returns the outline. The script starts on line 1 of game.lua.
    std::string play(const std::string& script) {
        write_file(folder / "game.lua", "local visor = require 'visor' local function leaf() end " + script);
        record({"env", "-C", folder.path().string(), "lua" + GetParam(), "game.lua"},
               built("lib/lua/" + (GetParam() == "jit" ? "5.1" : GetParam())));
        return capture != nullptr ? zone_outline(*capture) : "no capture";
    }
};

INSTANTIATE_TEST_SUITE_P(Each, Lua, testing::Values("5.1", "5.2", "5.3", "5.4", "jit"),
                         [](const auto& each) { return each.param.substr(0, 1) + each.param.substr(2); });

TEST_P(Lua, MarksZonesFramesPlotsAndMessages) {
    EXPECT_EQ(play(R"(visor.frame()
        function update() visor.zone_begin() visor.zone_end() end
        visor.zone_begin("größe") visor.zone_text("100%s") update() visor.zone_end()
        visor.zone_end()
        visor.plot("hp", 2.5) visor.message("ouch", "warning") visor.frame()
        assert(not pcall(visor.message, "x", "loud")))"),
              "größe(update)");
    const Zone zone = zones_named(*capture, "größe").at(0);
    EXPECT_EQ(zone.annotation.text, "100%s");
    EXPECT_EQ(capture->site(zone.site).file, "game.lua");
    EXPECT_EQ(capture->site(zone.site).line, 3);
    EXPECT_EQ(main_frames_of(*capture).size(), 1);
    const auto messages = messages_in(*capture, {0, max_time});
    ASSERT_EQ(messages.size(), 1);
    EXPECT_EQ(messages[0].text, "ouch");
    EXPECT_EQ(messages[0].severity, VISOR_SEVERITY_WARNING);
    std::map<std::string, double> plots;
    for (const SiteId plot : named_streams(*capture, BlockType::plot))
        plots[capture->site(plot).name] =
            records_in<PlotPoint>(*capture, {BlockType::plot, raw(plot)}, {0, max_time}).at(0).value;
    EXPECT_EQ(plots["hp"], 2.5);
}

TEST_P(Lua, NamesFunctionsHoweverTheyAreCalled) {
    EXPECT_EQ(play(R"(Player = {} function Player:jump(...) leaf() end
        package.loaded.enemy = {think = function() end}
        function global() end
        visor.trace_calls(true)
        Player:jump(1, 2) pcall(global)
        for _, f in ipairs{package.loaded.enemy.think} do f() end
        pcall(function() end))"),
              "Player.jump(leaf) global enemy.think game.lua:7");
}

TEST_P(Lua, TailCallsKeepTheNesting) {
    EXPECT_EQ(
        play(R"(function last() leaf() end
        function first() return last() end
        function to_c() return tostring(1) end
        function outer() first() to_c() leaf() end
        visor.trace_calls(true) outer() leaf())"),
        GetParam() == "5.1" ? "outer(first(last(leaf)) to_c leaf) leaf" : "outer(first last(leaf) to_c leaf) leaf");
}

TEST_P(Lua, AnErrorEndsTheFunctionsThatItLeaves) {
    EXPECT_EQ(play(R"(function fails() local x = {} .. 1 end
        function risky() fails() leaf() end
        function outer() pcall(risky) for i = 1, 1000 do end visor.message("caught") leaf() end
        visor.trace_calls(true) outer() leaf())"),
              "outer(risky(fails) leaf) leaf");
    EXPECT_LT(zones_named(*capture, "risky").at(0).end, messages_in(*capture, {0, max_time}).at(0).time);
}

TEST_P(Lua, AnErrorEndsAMarkedZoneWithoutTracing) {
    EXPECT_EQ(play(R"(visor.zone_begin("outer")
        pcall(function() visor.zone_begin("inner") error() end)
        visor.zone_end() visor.zone_begin("next") visor.zone_end())"),
              "outer(inner) next");
}

TEST_P(Lua, ACoroutinesZonesEndWhenItYieldsAndGoOnWhenItIsResumed) {
    EXPECT_EQ(play(R"(function wait() visor.zone_begin("idle") coroutine.yield() visor.zone_end() end
        function task() wait() leaf() error() end
        function other() leaf() coroutine.yield() end
        local older, wrapped = coroutine.create(task), coroutine.wrap(other)
        function step() coroutine.resume(older) leaf() end
        visor.trace_calls(true) step() wrapped() wrapped = nil collectgarbage() step() leaf())"),
              "step(task(wait(idle)) leaf) other(leaf) step(task(wait(idle) leaf) leaf) leaf");
}

TEST_P(Lua, HotLoopsAreTracedUntilTracingStops) {
    play(R"(local function spin() for i = 1, 1000 do leaf() end end
        local function stop() visor.trace_calls(false) spin() end
        spin() visor.trace_calls(true) spin() stop() spin()
        assert(debug.gethook() == nil and (not jit or jit.status())))");
    EXPECT_EQ(zones_named(*capture, "leaf").size(), 1000);
    EXPECT_EQ(zones_named(*capture, "stop").at(0).state, ZoneState::whole);
}

TEST_P(Lua, CallsPastTheLimitAreLeftOut) {
    const std::string outline = play(R"(function down(n) if n > 0 then down(n - 1) end end
        function forever(n) if n > 0 then return forever(n - 1) end end
        visor.trace_calls(true) down(5000) forever(5000) leaf())");
    EXPECT_EQ(zones_named(*capture, "down").size(), 199);
    EXPECT_EQ(zones_named(*capture, "leaf").at(0).depth, 0);
    EXPECT_EQ(outline.find('!'), std::string::npos);
}

TEST_P(Lua, ADebuggersHookIsLeftAlone) {
    EXPECT_EQ(play(R"(debug.sethook(leaf, "l")
        local traced, why = visor.trace_calls(true)
        assert(debug.gethook() == leaf and not traced)
        debug.sethook() visor.zone_begin(why:sub(1, 22)) visor.zone_end())"),
              "calls cannot be traced");
}

TEST_F(LuaProgram, TracysFunctionsAreRecordedAndAFailedScriptLeavesTheHostsZonesWhole) {
    record({built("tests/bin/lua_host"), R"(
        function named() tracy.ZoneBeginS(4) tracy.ZoneEnd() end
        tracy.SectionLeave(tracy.SectionEnter("level"))
        tracy.ZoneBeginNS("a", 4) tracy.ZoneText("text") tracy.ZoneName("b") named() tracy.ZoneEnd()
        tracy.Message("hello") tracy.ZoneBeginN("open") error("x"))"});
    EXPECT_EQ(zone_outline(*capture), "script(a(named) open) after");
    EXPECT_EQ(zones_named(*capture, "a").at(0).annotation.name, "b");
    EXPECT_EQ(messages_in(*capture, {0, max_time}).at(0).text, "hello");
    EXPECT_EQ(intervals_in<Section>(*capture, {0, max_time}).at(0).label, "level");
}

TEST_F(LuaProgram, TracysHookTracesCalls) {
    record({built("tests/bin/lua_host"), "function f() error(1) end f()", "hook"});
    EXPECT_EQ(zone_outline(*capture), "script(chunk(f)) after");
}

TEST_F(LuaProgram, ScriptsRunInAHostThatIsBuiltWithoutVisor) {
    const Outcome outcome =
        record({built("tests/bin/lua_host_off"),
                "tracy.ZoneText(')'\n..f())require'visor'.frame() tracy.SectionEnter'' print(6*7)"});
    EXPECT_EQ(outcome.out,
              std::string(18, ' ') + "\n      require'visor'.frame() tracy.SectionEnter'' print(6*7)\n42\n");
    EXPECT_EQ(capture, nullptr);
}

}  // namespace
}  // namespace visor
