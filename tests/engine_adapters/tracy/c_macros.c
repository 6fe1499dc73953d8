/* Each macro of TracyC.h. It is compiled as C and as C++, and tracy_test.cpp has what it must record. */
#include <tracy/TracyC.h>

char bytes[256];

/* clang-format off */
static void zones(void) {
    { TracyCZone(zone, 1); TracyCZoneName(zone, "TracyCZone", 10); TracyCZoneEnd(zone); }
    { TracyCZoneC(zone, 0x102030, 1); TracyCZoneName(zone, "TracyCZoneC", 11); TracyCZoneEnd(zone); }
    { TracyCZoneN(zone, "TracyCZoneN", 1); TracyCZoneEnd(zone); }
    { TracyCZoneNC(zone, "TracyCZoneNC", 0x102030, 1); TracyCZoneEnd(zone); }
    { TracyCZoneS(zone, 4, 1); TracyCZoneName(zone, "TracyCZoneS", 11); TracyCZoneEnd(zone); }
    { TracyCZoneCS(zone, 0x102030, 4, 1); TracyCZoneName(zone, "TracyCZoneCS", 12); TracyCZoneEnd(zone); }
    { TracyCZoneNS(zone, "TracyCZoneNS", 4, 1); TracyCZoneEnd(zone); }
    { TracyCZoneNCS(zone, "TracyCZoneNCS", 0x102030, 4, 1); TracyCZoneEnd(zone); }
    { TracyCZoneN(zone, "inactive", 0); TracyCZoneText(zone, "lost", 4); TracyCZoneEnd(zone); }
}

static void annotations(void) {
    TracyCZoneN(zone, "annotated", 1)
    TracyCZoneText(zone, "one and more", 3)
    TracyCZoneTextF(zone, "%s", "two")
    TracyCZoneNameF(zone, "number %d", 7)
    TracyCZoneColor(zone, 0xABCDEF)
    TracyCZoneValue(zone, 42)
    TracyCZoneEnd(zone)
}

/* clang-format on */

static void memory(void) {
    TracyCAlloc(&bytes[1], 1);
    TracyCFree(&bytes[1]);
    TracyCAllocN(&bytes[2], 2, "pool");
    TracyCFreeN(&bytes[2], "pool");
    TracyCAllocN(bytes, 100, "arena");
    TracyCMemoryDiscard("arena");
    TracyCAllocS(&bytes[3], 3, 4);
    TracyCFreeS(&bytes[3], 4);
    TracyCAllocNS(&bytes[4], 4, 4, "pool");
    TracyCFreeNS(&bytes[4], 4, "pool");
    TracyCAllocN(bytes, 100, "arena");
    TracyCMemoryDiscardS("arena", 4);
    TracyCSecureAlloc(&bytes[5], 5);
    TracyCSecureFree(&bytes[5]);
    TracyCSecureAllocN(&bytes[6], 6, "pool");
    TracyCSecureFreeN(&bytes[6], "pool");
    TracyCAllocN(bytes, 100, "arena");
    TracyCSecureMemoryDiscard("arena");
    TracyCSecureAllocS(&bytes[7], 7, 4);
    TracyCSecureFreeS(&bytes[7], 4);
    TracyCSecureAllocNS(&bytes[8], 8, 4, "pool");
    TracyCSecureFreeNS(&bytes[8], 4, "pool");
    TracyCAllocN(bytes, 100, "arena");
    TracyCSecureMemoryDiscardS("arena", 4);
}

static void messages(void) {
    TracyCMessage("Message and more", 7);
    TracyCMessageC("MessageC and more", 8, 0x102030);
    TracyCMessageL("MessageL");
    TracyCMessageLC("MessageLC", 0x102030);
    TracyCMessageS("MessageS and more", 8, 4);
    TracyCMessageCS("MessageCS and more", 9, 0x102030, 4);
    TracyCMessageLS("MessageLS", 4);
    TracyCMessageLCS("MessageLCS", 0x102030, 4);
    TracyCAppInfo("build 5 and more", 7);
}

TracyCLockCtx plain;
TracyCSharedLockCtx shared;

static void locks(void) {
    TracyCLockAnnounce(plain);
    TracyCLockBeforeLock(plain);
    TracyCLockAfterLock(plain);
    TracyCLockMark(plain);
    TracyCLockAfterUnlock(plain);
    TracyCLockCustomName(plain, "renamed and more", 7);
    TracyCLockAfterTryLock(plain, 0);
    TracyCLockAfterTryLock(plain, 1);
    TracyCLockAfterUnlock(plain);

    TracyCSharedLockAnnounce(shared);
    TracyCSharedLockBeforeLock(shared);
    TracyCSharedLockAfterLock(shared);
    TracyCSharedLockMark(shared);
    TracyCSharedLockAfterUnlock(shared);
    TracyCSharedLockBeforeSharedLock(shared);
    TracyCSharedLockAfterSharedLock(shared);
    TracyCSharedLockAfterSharedUnlock(shared);
    TracyCSharedLockCustomName(shared, "shared too", 10);
    TracyCSharedLockAfterTryLock(shared, 1);
    TracyCSharedLockAfterUnlock(shared);
    TracyCSharedLockAfterTrySharedLock(shared, 1);
    TracyCSharedLockAfterSharedUnlock(shared);
    TracyCLockTerminate(plain);
    TracyCSharedLockTerminate(shared);
}

static void frames(void) {
    TracyCFrameMark;
    TracyCFrameImage(bytes, 8, 8, 0, 1);
    TracyCFrameMark;
    TracyCFrameMarkNamed("ticks");
    TracyCFrameMarkNamed("ticks");
    TracyCFrameMarkStart("audio");
    TracyCFrameMarkEnd("audio");
    TracyCPlotConfig("bytes", TracyPlotFormatMemory, 0, 1, 0);
    TracyCPlotConfig("share", TracyPlotFormatPercentage, 0, 1, 0);
    TracyCPlot("number", 1.5);
    TracyCPlotF("share", 2.5f);
    TracyCPlotI("bytes", 3);
}

/* Its exit status says whether it is being recorded. */
int main(void) {
    TracyCSetThreadName("game");
    zones();
    memory();
    messages();
    locks();
    frames();
    TracyCFiberEnter("script");
    annotations();
    TracyCFiberLeave;
    if (TracyCBeginSamplingProfiling() != TracyCIsStarted) return 1;
    TracyCEndSamplingProfiling();
    return 10 * TracyCIsConnected + 20 * TracyCIsStarted;
}
