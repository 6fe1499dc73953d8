// A user samples a program that has no markup, and reads the capture.

#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include <nlohmann/json.hpp>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/symbols/disassembly.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::HasSubstr;

class Sampled : public testing::Test {
protected:
    Outcome record(const Words& command, Words variables = {"VISOR_SAMPLE_HZ=1000"}) const {
        variables.push_back("VISOR_OUTPUT=" + output);
        return run(command, variables);
    }

    Json report(const std::string& command = "stats") const {
        return Json::parse(run({VISOR_PROGRAM, command, "--json", output}).out);
    }

    static Json named(const Json& list, std::string_view name) {
        const auto found =
            std::find_if(list.begin(), list.end(), [&](const Json& each) { return each["name"] == name; });
        return found != list.end() ? *found : Json::object();
    }

    static int hot_line() {
        const std::string source = read_file(HOT_SOURCE);
        return 1 + static_cast<int>(std::ranges::count(source.substr(0, source.find("// the hot loop")), '\n'));
    }

    void expect_three_to_one(bool knows_idle_threads = true) const {
        const Json stats = report();
        const Json three = named(stats["symbols"], "three_parts");
        const double both =
            three.value("self_samples", 0) + named(stats["symbols"], "one_part").value("self_samples", 0);
        ASSERT_GT(both, 400) << stats["symbols"].dump().substr(0, 2000);
        EXPECT_NEAR(three.value("self_samples", 0) / both, 0.75, 0.05);
        EXPECT_GT(named(three["inlined"], "scramble").value("self_samples", 0), 0.95 * three.value("self_samples", 0));
        const auto is_hot = [&](const Json& line) {
            return line["line"] == hot_line() && line["self_samples"] > 0.95 * three.value("self_samples", 0);
        };
        EXPECT_TRUE(std::any_of(three["lines"].begin(), three["lines"].end(), is_hot)) << three["lines"];
        // It has no frame pointers.
        EXPECT_GE(named(stats["symbols"], "descend").value("total_samples", 0), both);

        const Json worker = named(stats["threads"], "worker");
        EXPECT_NEAR(worker.value("running_ns", 0.0) / 1e6, worker.value("sample_count", 0), 0.15 * both);
        if (!knows_idle_threads) return;
        // Starting and ending take a moment, in which a sample may fall.
        const Json sleeper = named(stats["threads"], "sleeper");
        EXPECT_LE(sleeper.value("sample_count", 99), 1);
        EXPECT_GT(sleeper.value("waiting_ns", 0.0), 100 * sleeper.value("running_ns", 1e18));
    }

    ScratchFolder folder;
    const std::string output = folder / "sampled.visor";
    const std::string program = PROGRAMS "/hot_loops";
};

TEST_F(Sampled, HasTheSharesTheInlinedCalleeAndTheHotLoop) {
    const Outcome outcome = record({program, "2", "shares"});
    ASSERT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    expect_three_to_one();
    EXPECT_THAT(run({VISOR_PROGRAM, "stats", output}).out, testing::ContainsRegex("three_parts .* hot_loops.cpp:"));

    const SnapshotPtr capture = open_capture(output);
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(*capture);
    const CodeAddress symbol = code->only_symbol_named("three_parts")->symbol;
    const std::vector<Instruction> instructions =
        disassemble(code->module(symbol).machine, symbol, code->code_of(symbol));
    const auto loop = std::ranges::find_if(
        instructions, [&](const Instruction& each) { return each.target >= symbol && each.target < each.address; });
    ASSERT_NE(loop, instructions.end());
    StackWeights samples;
    add_samples(samples, *capture, {capture->range});
    const SymbolCosts costs = symbol_costs(*code, samples, symbol)[symbol];
    std::uint64_t in_loop = 0;
    for (const auto& [address, cost] : costs.addresses) {
        in_loop += address >= loop->target && address <= loop->address ? cost.self : 0;
    }
    EXPECT_GT(in_loop, costs.whole.self * 95 / 100);

    // Only a user with privilege gets them, and they are then no samples.
    const Json stats = report();
    EXPECT_EQ(stats["wait_symbols"].empty(), !list_of<Sampling>(*capture).at(0).is_privileged);
    EXPECT_LE(named(stats["symbols"], "clock_nanosleep").value("total_samples", 0), 1);
}

TEST_F(Sampled, HasTheSameForAnOrdinaryUser) {
    fs::permissions(folder.path(), fs::perms::all);
    fs::copy(program, folder.path());
    fs::copy(LIBRARY, folder.path());
    Words command{folder / "hot_loops", "2", "shares"};
    if (getuid() == 0) command.insert(command.begin(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
    const Outcome outcome = record(command, {"VISOR_SAMPLE_HZ=1000", "LD_LIBRARY_PATH=" + folder.path().string()});
    ASSERT_EQ(outcome.err, "");
    expect_three_to_one();
}

TEST_F(Sampled, HasTheSameAfterStrippingAndSymbolizing) {
    const std::string stripped = folder / "hot_loops";
    ASSERT_EQ(run({"strip", program, "-o", stripped}).status, 0);
    ASSERT_EQ(record({stripped, "2", "shares"}).status, 0);
    EXPECT_EQ(report()["symbols"].at(0)["name"], "[hot_loops]");

    fs::create_directories(folder / "other build");
    fs::copy(PROGRAMS "/stack_taker", folder / "other build/hot_loops");
    const std::string before = read_file(output);
    const Outcome refused = run({VISOR_PROGRAM, "symbolize", output, "--search", folder / "other build"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("other build/hot_loops has the build id"));
    EXPECT_EQ(read_file(output), before);
    EXPECT_THAT(run({VISOR_PROGRAM, "symbolize", output, "--search", folder / "nowhere"}).err,
                HasSubstr("no such folder"));

    fs::create_directories(folder / "symbols/deep");
    ASSERT_EQ(run({"objcopy", "--only-keep-debug", program, folder / "symbols/deep/any name"}).status, 0);
    ASSERT_EQ(run({VISOR_PROGRAM, "symbolize", output, "--search", folder / "symbols"}).status, 0);
    expect_three_to_one();
}

TEST_F(Sampled, FindsASeparateDebugFileBesideTheProgram) {
    ASSERT_EQ(run({"objcopy", "--only-keep-debug", program, folder / "game.debug"}).status, 0);
    ASSERT_EQ(run({"objcopy", "--strip-all", "--add-gnu-debuglink=" + std::string(folder / "game.debug"), program,
                   folder / "game"})
                  .status,
              0);
    ASSERT_EQ(record({folder / "game", "0.3", "shares"}).status, 0);
    EXPECT_EQ(named(report()["symbols"], "three_parts")["inlined"].at(0)["name"], "scramble");
}

TEST_F(Sampled, TellsApartModulesThatTakeTurnsAtOneAddress) {
    const std::string modules = PROGRAMS;
    ASSERT_EQ(
        record({program, "0.7", "modules", modules + "/libfirst_hot_module.so", modules + "/libsecond_hot_module.so"})
            .status,
        0);
    const Json symbols = report()["symbols"];
    for (const std::string name : {"first", "second"}) {
        const Json work = named(symbols, name + "_work");
        EXPECT_GT(work.value("self_samples", 0), 100);
        EXPECT_EQ(work["module"], "lib" + name + "_hot_module.so");
    }
}

TEST_F(Sampled, ExplainsAHitchByItsHottestFunction) {
    ASSERT_EQ(record({program, "0", "hitch"}).status, 0);
    EXPECT_THAT(report("hitches")["hitches"].at(0)["line"].get<std::string>(),
                testing::ContainsRegex("outside any zone .*, in three_parts [0-9]+%"));
}

TEST_F(Sampled, ReachesAViewerInEitherProtocol) {
    for (const std::string scheme : {"", "tracy://"}) {
        Process game({program, "4", "shares"},
                     {"VISOR_SAMPLE_HZ=1000", scheme.empty() ? "VISOR_LISTEN=0" : "VISOR_TRACY_PORT=0",
                      "XDG_DATA_HOME=" + folder.path().string()});
        ASSERT_TRUE(wait_until([&] { return game.err().ends_with('\n'); }));
        const std::string announced = game.err().substr(0, game.err().size() - 1);
        const Outcome captured =
            run({VISOR_PROGRAM, "capture", scheme + announced.substr(announced.rfind(' ') + 1), "-o", output});
        ASSERT_EQ(captured.status, 0) << captured.err;
        SCOPED_TRACE(scheme);
        expect_three_to_one(scheme.empty());
        const std::shared_ptr<const CodeIndex> code = CodeIndex::of(*open_capture(output));
        EXPECT_FALSE(code->code_of(code->only_symbol_named("three_parts")->symbol).empty());
    }
}

TEST_F(Sampled, CanBeSwitchedOnLater) {
    ASSERT_EQ(record({program, "0.5", "switch"}, {}).status, 0);
    EXPECT_GT(named(report()["symbols"], "three_parts").value("self_samples", 0), 20);
    EXPECT_EQ(list_of<Sampling>(*open_capture(output)).at(0).hz, 500U);
}

TEST_F(Sampled, SaysOnceWhatToChangeWhereTheSystemForbidsIt) {
    sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(rules), rules};
    Outcome outcome;
    // The filter holds for that thread and the programs that it starts.
    std::thread([&] {
        ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
        ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
        outcome = record({program, "0", "hitch"});
    }).join();
    EXPECT_EQ(outcome.err,
              "visor: sampling is off: Operation not permitted; in a container or a sandbox, allow the system call "
              "perf_event_open\n");
    EXPECT_EQ(report()["frames"]["count"], 119);
}

TEST_F(Sampled, ACrashHasItsStack) {
    EXPECT_NE(record({program, "0", "crash"}, {}).status, 0);
    const Json stack = report("hitches")["incident"]["stack"];
    EXPECT_THAT(stack.at(0).get<std::string>(), testing::StartsWith("fall_over (hot_loops.cpp:"));
    EXPECT_THAT(stack.at(1).get<std::string>(), testing::StartsWith("main ("));
}

TEST(Disassembly, KnowsAArch64AndGoesOnPastData) {
    const std::string code("\x00\x04\x00\x91\xFF\xFF\xFF\x17\xFF\xFF\xFF\xFF\x40\x00\x00\x94", 16);
    const std::vector<Instruction> found = disassemble(Module::Machine::aarch64, code_address(3, 0x1000), code);
    ASSERT_EQ(found.size(), 4U);
    EXPECT_EQ(found[0].mnemonic + " " + found[0].operands, "add x0, x0, #1");
    EXPECT_EQ(found[1].target, code_address(3, 0x1000));
    EXPECT_EQ(std::tuple(found[3].mnemonic, found[3].target), std::tuple("bl", code_address(3, 0x110C)));
}

}  // namespace
}  // namespace visor
