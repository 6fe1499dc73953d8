/* The few parts of Godot's extension interface that the add-on needs, as of 4.6. */
#ifndef VISOR_GODOT_ENGINE_H
#define VISOR_GODOT_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

/* Large enough for an engine with double precision. Zeros are null. */
typedef struct Variant {
    uint64_t words[5];
} Variant;

typedef struct CallError {
    int32_t error;
    int32_t argument;
    int32_t expected;
} CallError;

typedef void (*AnyFunction)(void);
typedef AnyFunction (*FindFunction)(const char* name);
typedef void (*CallableBody)(void* user, const Variant* const* arguments, int64_t count, Variant* result,
                             CallError* error);

enum { LEVEL_CORE = 0, LEVEL_SCENE = 2 };

typedef struct Initialization {
    int32_t least_level;
    void* user;
    void (*initialize)(void* user, int32_t level);
    void (*deinitialize)(void* user, int32_t level);
} Initialization;

typedef struct MainLoopCallbacks {
    void (*startup)(void);
    void (*shutdown)(void);
    void (*frame)(void);
} MainLoopCallbacks;

/* Returns false if the engine lacks a function. */
bool engine_bind(FindFunction find, void* library);
void engine_follow_main_loop(const MainLoopCallbacks* callbacks);

/* The caller destroys each variant that it is given. */
Variant engine_singleton(const char* name);
Variant engine_construct(const char* class_name);
Variant engine_call(Variant* self, const char* method, const Variant* const* arguments, int count);
void variant_destroy(Variant* variant);

Variant variant_of_text(const char* text);
Variant variant_of_integer(int64_t value);
Variant variant_of_callable(CallableBody body, void* user);
bool truth_of(const Variant* variant);
int64_t integer_of(const Variant* variant);
double number_of(const Variant* variant);

/* Longer text is cut, between characters. */
typedef struct Text {
    char utf8[4096];
} Text;
const char* text_of(const Variant* variant, Text* text);

#endif
