/* Uses each macro of visor.h once. */

#include <visor/visor.h>

static void mark_the_rest(void) {
    static const uint32_t pixel = 0;
    static int thing;
    VisorSpan span = 0;
    VisorSection section = 0;
    VisorFrameStats frames = {0, 0, 0, 0, 0, 0};
    VisorZoneStats zone = {0, 0, 0, 0};
    VISOR_TAG("map", "cave");
    VISOR_BOOKMARK("here");
    VISOR_ON_SAVED(NULL, NULL);
    VISOR_ZONE_BUDGET("update", 4);
    VISOR_FRAME_IMAGE(&pixel, 1, 1, 4, 0);
    VISOR_LOCK_WAITING("lock", &thing, false);
    VISOR_LOCK_GAVE_UP(&thing);
    VISOR_LOCK_ACQUIRED("lock", &thing, true);
    VISOR_LOCK_RELEASING(&thing);
    VISOR_ALLOC(&thing, sizeof thing);
    VISOR_FREE(&thing);
    VISOR_ALLOC_IN("arena", 16, 1);
    VISOR_FREE_IN("arena", 16);
    VISOR_DISCARD("arena");
    VISOR_SPAN_BEGIN(span, "request", NULL);
    VISOR_SECTION_BEGIN(section, "level", "cave");
    VISOR_SPAN_END(span);
    VISOR_SECTION_END(section);
    VISOR_FLOW_SUBMIT("job", &thing, 0);
    VISOR_FLOW_AWAIT_JOB(&thing);
    VISOR_FLOW_AWAIT_GROUP(1);
    VISOR_FLOW_BEGIN(&thing);
    VISOR_FLOW_END(&thing);
    VISOR_PAUSE();
    VISOR_RESUME();
    if (VISOR_PARAMETER_TRIGGER("hitch")) VISOR_HITCH();
    if (VISOR_PARAMETER_BOOL("fog", true)) thing = VISOR_PARAMETER_INT("enemies", 1, 0, 9);
    if (VISOR_FRAME_STATS(&frames) && VISOR_ZONE_STATS("update", &zone)) thing += frames.mean_ms > zone.max_ms + pixel;
    (void)thing;
}

int main(void) {
    VISOR_THREAD_NAME("game");
    VISOR_SET_CATEGORIES(1);
    VISOR_FIBER_ENTER(1, "fiber");
    VISOR_ZONE_BEGIN(update, "update");
    VISOR_ZONE_BEGIN_EX(physics, "physics", 0x40A0FF, 1);
    VISOR_ZONE_BEGIN_DYNAMIC(script, "script");
    VISOR_WAIT_BEGIN(waiting, "wait");
    VISOR_ZONE_TEXT(update, "text");
    VISOR_ZONE_TEXTF(update, "%d", 1);
    VISOR_ZONE_NAME(update, "name");
    VISOR_ZONE_NAMEF(update, "%d", 2);
    VISOR_ZONE_VALUE(update, 3);
    VISOR_ZONE_COLOR(update, 4);
    VISOR_ZONE_END(waiting);
    VISOR_ZONE_END(script);
    VISOR_ZONE_END(physics);
    VISOR_ZONE_END(update);
    VISOR_FIBER_LEAVE();
    VISOR_FRAME();
    VISOR_FRAME_NAMED("named");
    VISOR_FRAME_BEGIN("audio");
    VISOR_FRAME_END("audio");
    VISOR_PLOT("plot", 5);
    VISOR_MESSAGE(VISOR_SEVERITY_INFO, "message");
    VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "%d", 6);
    mark_the_rest();
    VISOR_SAVE("saved.visor");
    return 0;
}
