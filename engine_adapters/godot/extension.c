/* The add-on's native half. It gives scripts Visor's functions, as callables in the metadata of Engine, and tells
 * runtime.gd when the game starts and stops. */
#include <stdlib.h>
#include <visor/binding.h>

#include "engine.h"
#include "library.h"

static VisorApi visor;
static VisorZone (*zone_begin_dynamic)(const char*, size_t, const char*, size_t, const char*, size_t, uint32_t);
static void (*site_intern)(VisorSite*, size_t, size_t, size_t);
static void (*frame_total)(const VisorSite*, uint32_t, uint32_t, double, double);
static bool is_editor;
static bool is_active;
static Variant runtime;
/* Godot says when a phase begins, but not when it ends. */
static VisorZone phase;

typedef const Variant* const* Arguments;

static int64_t begin_zone(Arguments arguments) {
    Text text;
    const char* name = text_of(arguments[0], &text);
    return zone_begin_dynamic(name, VISOR_TERMINATED, name, VISOR_TERMINATED, "Godot", VISOR_TERMINATED, 0);
}

static int64_t end_zone(Arguments arguments) {
    visor.zone_end((VisorZone)integer_of(arguments[0]));
    return 0;
}

static int64_t describe_zone(Arguments arguments) {
    Text text;
    visor.zone_text((VisorZone)integer_of(arguments[0]), text_of(arguments[1], &text), VISOR_TERMINATED);
    return 0;
}

static int64_t begin_phase(Arguments arguments) {
    visor.zone_end(phase);
    phase = (VisorZone)begin_zone(arguments);
    return 0;
}

static int64_t plot(Arguments arguments) {
    Text name;
    visor.plot(text_of(arguments[0], &name), number_of(arguments[1]));
    return 0;
}

static int64_t message(Arguments arguments) {
    Text text;
    visor.message((VisorSeverity)integer_of(arguments[1]), text_of(arguments[0], &text), VISOR_TERMINATED);
    return 0;
}

static int64_t begin_section(Arguments arguments) {
    Text category, label;
    return (int64_t)visor.section_begin(text_of(arguments[0], &category), text_of(arguments[1], &label));
}

static int64_t end_section(Arguments arguments) {
    visor.section_end((VisorSection)integer_of(arguments[0]));
    return 0;
}

/* A name, a file, a line, frames ago, calls, and self and total seconds. */
static int64_t add_total(Arguments arguments) {
    Text name, file;
    VisorSite site = {.function = text_of(arguments[0], &name),
                      .file = text_of(arguments[1], &file),
                      .line = (uint32_t)integer_of(arguments[2])};
    site_intern(&site, 0, VISOR_TERMINATED, VISOR_TERMINATED);
    frame_total(&site, (uint32_t)integer_of(arguments[3]), (uint32_t)integer_of(arguments[4]),
                1000 * number_of(arguments[5]), 1000 * number_of(arguments[6]));
    return 0;
}

typedef struct Function {
    const char* name;
    int32_t argument_count;
    int64_t (*body)(Arguments arguments);
} Function;

static Function functions[] = {
    {"visor_zone_begin", 1, begin_zone},
    {"visor_zone_end", 1, end_zone},
    {"visor_zone_text", 2, describe_zone},
    {"visor_phase", 1, begin_phase},
    {"visor_plot", 2, plot},
    {"visor_message", 2, message},
    {"visor_section_begin", 2, begin_section},
    {"visor_section_end", 1, end_section},
    {"visor_total", 7, add_total},
};

static void call_function(void* user, Arguments arguments, int64_t count, Variant* result, CallError* error) {
    enum { ok = 0, too_many = 3, too_few = 4 };
    const Function* function = user;
    error->expected = function->argument_count;
    error->error = count == error->expected ? ok : count > error->expected ? too_many : too_few;
    if (error->error == ok) *result = variant_of_integer(function->body(arguments));
}

/* Takes the value. Null removes the name. */
static void set_metadata(const char* name, Variant value) {
    Variant engine = engine_singleton("Engine");
    Variant key = variant_of_text(name);
    engine_call(&engine, "set_meta", (const Variant*[]){&key, &value}, 2);
    variant_destroy(&key);
    variant_destroy(&value);
}

static void offer_functions(bool offered) {
    for (size_t at = 0; at < sizeof functions / sizeof *functions; ++at)
        set_metadata(functions[at].name, offered ? variant_of_callable(call_function, &functions[at]) : (Variant){{0}});
}

/* The engine connects to its debugger before any script can run. */
static void listen_as_debugger(void) {
    char* socket = debugger_socket();
    if (socket == NULL) return;
    Variant server = engine_construct("UDSServer");
    Variant path = variant_of_text(socket);
    engine_call(&server, "listen", (const Variant*[]){&path}, 1);
    set_metadata("visor_debugger", server);
    variant_destroy(&path);
    free(socket);
}

static void start_game(void) {
    if (!is_active) return;
    Variant loader = engine_singleton("ResourceLoader");
    Variant path = variant_of_text("res://addons/visor/runtime.gd");
    Variant script = engine_call(&loader, "load", (const Variant*[]){&path}, 1);
    runtime = engine_call(&script, "new", NULL, 0);
    variant_destroy(&script);
    variant_destroy(&path);
}

static void end_frame(void) {
    if (!is_active) return;
    visor.zone_end(phase);
    phase = 0;
    visor.frame(NULL);
}

static void stop_game(void) {
    if (!is_active) return;
    engine_call(&runtime, "stop", NULL, 0);
    variant_destroy(&runtime);
}

static void initialize(void* user, int32_t level) {
    (void)user;
    if (level == LEVEL_CORE) {
        Variant engine = engine_singleton("Engine");
        const Variant hint = engine_call(&engine, "is_editor_hint", NULL, 0);
        is_editor = truth_of(&hint);
        if (is_editor) return;
        offer_own_layer();
        listen_as_debugger();
    } else if (level == LEVEL_SCENE && !is_editor) {
        /* By now Vulkan has loaded the layer. */
        is_active = load_library(&visor) &&
                    visor_load_function(&visor, "visor_zone_begin_dynamic", &zone_begin_dynamic) &&
                    visor_load_function(&visor, "visor_site_intern", &site_intern) &&
                    visor_load_function(&visor, "visor_frame_total", &frame_total);
        if (is_active) offer_functions(true);
    }
}

static void deinitialize(void* user, int32_t level) {
    (void)user;
    if (level != LEVEL_SCENE) return;
    offer_functions(false);
    set_metadata("visor_debugger", (Variant){{0}});
}

VISOR_DETAIL_EXPORT uint8_t visor_godot_entry(FindFunction find, void* library, Initialization* initialization) {
    static const MainLoopCallbacks callbacks = {start_game, stop_game, end_frame};
    if (!engine_bind(find, library)) return 0;
    *initialization = (Initialization){LEVEL_CORE, NULL, initialize, deinitialize};
    engine_follow_main_loop(&callbacks);
    return 1;
}
