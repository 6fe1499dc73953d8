// Each macro of Tracy.hpp, and the names that engines use beside them. tracy_test.cpp has what it must record.
#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <string>
#include <thread>

#include <tracy/Tracy.hpp>

char bytes[256];

namespace {

// clang-format off
void zones() {
    { ZoneScoped; ZoneName("ZoneScoped", 10); }
    { ZoneScopedC(0x102030); ZoneName("ZoneScopedC", 11); }
    { ZoneScopedN("ZoneScopedN"); }
    { ZoneScopedNC("ZoneScopedNC", 0x102030); }
    { ZoneScopedS(4); ZoneName("ZoneScopedS", 11); }
    { ZoneScopedCS(0x102030, 4); ZoneName("ZoneScopedCS", 12); }
    { ZoneScopedNS("ZoneScopedNS", 4); }
    { ZoneScopedNCS("ZoneScopedNCS", 0x102030, 4); }
    { ZoneNamed(zone, 1); ZoneNameV(zone, "ZoneNamed", 9); }
    { ZoneNamedC(zone, 0x102030, 1); ZoneNameV(zone, "ZoneNamedC", 10); }
    { ZoneNamedN(zone, "ZoneNamedN", 1); }
    { ZoneNamedNC(zone, "ZoneNamedNC", 0x102030, 1); }
    { ZoneNamedS(zone, 4, 1); ZoneNameV(zone, "ZoneNamedS", 10); }
    { ZoneNamedCS(zone, 0x102030, 4, 1); ZoneNameV(zone, "ZoneNamedCS", 11); }
    { ZoneNamedNS(zone, "ZoneNamedNS", 4, 1); }
    { ZoneNamedNCS(zone, "ZoneNamedNCS", 0x102030, 4, 1); }
    { ZoneTransient(zone, true); ZoneNameVF(zone, "%s", "ZoneTransient"); }
    { ZoneTransientS(zone, 4, true); ZoneNameVF(zone, "%s", "ZoneTransientS"); }
    { ZoneTransientN(zone, std::string("ZoneTransientN").c_str(), true); }
    { ZoneTransientNS(zone, "ZoneTransientNS", 4, true); }
    { ZoneTransientNC(zone, "ZoneTransientNC", 0x102030, true); }
    { ZoneNamedN(zone, "inactive", false); ZoneTransientN(other, "inactive", ZoneIsActiveV(zone)); }
}
// clang-format on

bool annotations() {
    ZoneScopedN("annotated");
    ZoneText("one and more", 3);
    ZoneTextF("%s", "two");
    ZoneNameF("number %d", 7);
    ZoneColor(0xABCDEF);
    ZoneValue(42);
    {
        ZoneScopedNC("inner", tracy::Color::DodgerBlue);
        ZoneTextV(___tracy_scoped_zone, "one", 3);
        ZoneTextVF(___tracy_scoped_zone, "two");
        ZoneColorV(___tracy_scoped_zone, 0xABCDEF);
        ZoneValueV(___tracy_scoped_zone, 42);
    }
    return ZoneIsActive;
}

// As Godot does: a location that is filled at run time and used again, and a zone that is rebuilt in place.
void by_name() {
#ifdef TRACY_ENABLE
    char name[8] = "first";
    const tracy::SourceLocationData location{name, TracyFunction, TracyFile, TracyLine, 0};
    tracy::ScopedZone zone(&location, TRACY_CALLSTACK, true);
    zone.~ScopedZone();
    std::memcpy(name, "second", 7);
    new (&zone) tracy::ScopedZone(&location);
    const tracy::ScopedZone TracyConcat(off, __LINE__)(&location, false);
#endif
}

void memory() {
    TracyAlloc(&bytes[1], 1);
    TracyFree(&bytes[1]);
    TracyAllocN(&bytes[2], 2, "pool");
    TracyFreeN(&bytes[2], "pool");
    TracyAllocN(bytes, 100, "arena");
    TracyMemoryDiscard("arena");
    TracyAllocS(&bytes[3], 3, 4);
    TracyFreeS(&bytes[3], 4);
    TracyAllocNS(&bytes[4], 4, 4, "pool");
    TracyFreeNS(&bytes[4], 4, "pool");
    TracyAllocN(bytes, 100, "arena");
    TracyMemoryDiscardS("arena", 4);
    TracySecureAlloc(&bytes[5], 5);
    TracySecureFree(&bytes[5]);
    TracySecureAllocN(&bytes[6], 6, "pool");
    TracySecureFreeN(&bytes[6], "pool");
    TracyAllocN(bytes, 100, "arena");
    TracySecureMemoryDiscard("arena");
    TracySecureAllocS(&bytes[7], 7, 4);
    TracySecureFreeS(&bytes[7], 4);
    TracySecureAllocNS(&bytes[8], 8, 4, "pool");
    TracySecureFreeNS(&bytes[8], 4, "pool");
    TracyAllocN(bytes, 100, "arena");
    TracySecureMemoryDiscardS("arena", 4);
}

void messages() {
    TracyMessage("Message and more", 7);
    TracyMessageC("MessageC and more", 8, 0x102030);
    TracyMessageL("MessageL");
    TracyMessageLC("MessageLC", 0x102030);
    TracyMessageS("MessageS and more", 8, 4);
    TracyMessageCS("MessageCS and more", 9, 0x102030, 4);
    TracyMessageLS("MessageLS", 4);
    TracyMessageLCS("MessageLCS", 0x102030, 4);
    TracyLogString(tracy::MessageSeverity::Error, 0, 0, "literal");
    TracyLogString(tracy::MessageSeverity::Warning, 0, 0, 5, "sized and more");
    TracyAppInfo("build 5 and more", 7);
    TracySetProgramName("arena");
}

TracyLockable(std::mutex, plain);

struct Locks {
    TracyLockableN(std::mutex, named, "a name");
    TracySharedLockable(std::shared_mutex, shared);
    TracySharedLockableN(std::shared_mutex, shared_too, "shared too");
};

void locks() {
    Locks all;
    for (int round = 0; round < 2; ++round) {
        {
            const std::lock_guard<LockableBase(std::mutex)> lock(plain);
            LockMark(plain);
        }
        LockableName(plain, "renamed and more", 7);
    }
    for (SharedLockableBase(std::shared_mutex) * each : {&all.shared, &all.shared_too}) {
        each->lock();
        each->unlock();
        const std::shared_lock lock(*each);
    }
    const std::lock_guard lock(all.named);
}

void frames() {
    FrameMark;
    FrameImage(bytes, 8, 8, 0, true);
    FrameMark;
    FrameMarkNamed("ticks");
    FrameMarkNamed("ticks");
    FrameMarkStart("audio");
    FrameMarkEnd("audio");
    TracyPlotConfig("bytes", tracy::PlotFormatType::Memory, false, true, 0);
    TracyPlotConfig("share", tracy::PlotFormatType::Percentage, false, true, 0);
    TracyPlot("number", 1.5);
    TracyPlot("share", 2.5f);
    TracyPlot("bytes", int64_t{3});
}

void sections_and_parameters() {
    TracySectionSetup(3, "Level%s", "s");
    [[maybe_unused]] const uint32_t level = TracySectionEnterCategory(3, "cave %d", 2);
    [[maybe_unused]] const uint32_t menu = TracySectionEnter("menu");
    TracySectionLeave(level);
    TracySectionLeave(menu);
    TracyParameterSetup(1, "drones", TracyParamTypeInt, 30);
    TracyParameterSetup(2, "shadows", TracyParamTypeBool, 1);
    TracyParameterSetup(3, "respawn", TracyParamTypeTrigger, 0);
    TracySourceCallbackRegister(nullptr, nullptr);
}

// Plays until a viewer has changed two parameters, and prints what it was told.
void await_viewer() {
    std::atomic<int> changes = 0;
    TracyParameterRegister(
        [](void* count, uint32_t index, int32_t value) {
            *static_cast<std::atomic<int>*>(count) += std::printf("%u=%d ", index, value) > 0;
        },
        &changes);
    while (changes < 2) {
        FrameMark;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

}  // namespace

// Its exit status says whether it is being recorded.
int main(int argc, char** /*argv*/) {
    TracyNoop;
    tracy::SetThreadName("game");
    zones();
    by_name();
    memory();
    messages();
    locks();
    frames();
    sections_and_parameters();
    [[maybe_unused]] const char* const script = "script";
    TracyFiberEnter(script);
    TracyFiberLeave;
    TracyFiberEnterHint(script, 1);
    const bool was_active = annotations();
    TracyFiberLeave;
    if (argc > 1) await_viewer();
    return was_active && TracyIsConnected && TracyIsStarted ? 30 : 0;
}
