/* Uses each macro of visor.h once. */

#include <visor/visor.h>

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
    VISOR_SAVE("saved.visor");
    return 0;
}
