#include "engine.h"

#include <stddef.h>
#include <string.h>

enum { TYPE_INT = 2, TYPE_FLOAT = 3, TYPE_STRING = 4, TYPE_STRING_NAME = 21, TYPE_OBJECT = 24, TYPE_CALLABLE = 25 };

/* A String, a StringName or a Callable. */
typedef struct Value {
    uint64_t words[2];
} Value;

typedef struct CallableInfo {
    void* user;
    void* library;
    uint64_t object;
    CallableBody body;
    AnyFunction optional[7];
} CallableInfo;

typedef void (*Conversion)(void* to, const void* from);
typedef void (*Destructor)(void* value);

static struct {
    void* library;
    Conversion (*get_variant_from_type_constructor)(int32_t type);
    Conversion (*get_variant_to_type_constructor)(int32_t type);
    Destructor (*variant_get_ptr_destructor)(int32_t type);
    void (*variant_destroy)(Variant* variant);
    uint8_t (*variant_booleanize)(const Variant* variant);
    void (*variant_stringify)(const Variant* variant, Value* string);
    void (*variant_call)(Variant* self, const Value* method, const Variant* const* arguments, int64_t count,
                         Variant* result, CallError* error);
    void (*string_new_with_utf8_chars)(Value* string, const char* text);
    void (*string_name_new_with_utf8_chars)(Value* name, const char* text);
    int64_t (*string_to_utf8_chars)(const Value* string, char* text, int64_t most);
    void (*callable_custom_create2)(Value* callable, CallableInfo* info);
    void* (*global_get_singleton)(const Value* name);
    void* (*classdb_construct_object2)(const Value* name);
    void (*register_main_loop_callbacks)(void* library, const MainLoopCallbacks* callbacks);
} godot;

static bool bind_function(FindFunction find, const char* name, void* pointer) {
    const AnyFunction found = find(name);
    memcpy(pointer, &found, sizeof found);
    return found != NULL;
}

bool engine_bind(FindFunction find, void* library) {
    godot.library = library;
#define BIND(name) bind_function(find, #name, &godot.name)
    return BIND(get_variant_from_type_constructor) && BIND(get_variant_to_type_constructor) &&
           BIND(variant_get_ptr_destructor) && BIND(variant_destroy) && BIND(variant_booleanize) &&
           BIND(variant_stringify) && BIND(variant_call) && BIND(string_new_with_utf8_chars) &&
           BIND(string_name_new_with_utf8_chars) && BIND(string_to_utf8_chars) && BIND(callable_custom_create2) &&
           BIND(global_get_singleton) && BIND(classdb_construct_object2) && BIND(register_main_loop_callbacks);
}

void engine_follow_main_loop(const MainLoopCallbacks* callbacks) {
    godot.register_main_loop_callbacks(godot.library, callbacks);
}

static Variant variant_of(int32_t type, const void* value) {
    Variant variant;
    godot.get_variant_from_type_constructor(type)(&variant, value);
    return variant;
}

static Variant moved_to_variant(int32_t type, Value* value) {
    const Variant variant = variant_of(type, value);
    godot.variant_get_ptr_destructor(type)(value);
    return variant;
}

static Variant object_from(void* (*source)(const Value* name), const char* name) {
    Value key;
    godot.string_name_new_with_utf8_chars(&key, name);
    const void* object = source(&key);
    godot.variant_get_ptr_destructor(TYPE_STRING_NAME)(&key);
    return variant_of(TYPE_OBJECT, &object);
}

Variant engine_singleton(const char* name) {
    return object_from(godot.global_get_singleton, name);
}

Variant engine_construct(const char* class_name) {
    return object_from(godot.classdb_construct_object2, class_name);
}

Variant engine_call(Variant* self, const char* method, const Variant* const* arguments, int count) {
    Value name;
    Variant result = {{0}};
    CallError error;
    godot.string_name_new_with_utf8_chars(&name, method);
    godot.variant_call(self, &name, arguments, count, &result, &error);
    godot.variant_get_ptr_destructor(TYPE_STRING_NAME)(&name);
    return result;
}

void variant_destroy(Variant* variant) {
    godot.variant_destroy(variant);
    memset(variant, 0, sizeof *variant);
}

Variant variant_of_text(const char* text) {
    Value string;
    godot.string_new_with_utf8_chars(&string, text);
    return moved_to_variant(TYPE_STRING, &string);
}

Variant variant_of_integer(int64_t value) {
    return variant_of(TYPE_INT, &value);
}

Variant variant_of_callable(CallableBody body, void* user) {
    Value callable;
    CallableInfo info = {user, godot.library, 0, body, {NULL}};
    godot.callable_custom_create2(&callable, &info);
    return moved_to_variant(TYPE_CALLABLE, &callable);
}

bool truth_of(const Variant* variant) {
    return godot.variant_booleanize(variant) != 0;
}

int64_t integer_of(const Variant* variant) {
    int64_t value = 0;
    godot.get_variant_to_type_constructor(TYPE_INT)(&value, variant);
    return value;
}

double number_of(const Variant* variant) {
    double value = 0;
    godot.get_variant_to_type_constructor(TYPE_FLOAT)(&value, variant);
    return value;
}

const char* text_of(const Variant* variant, Text* text) {
    Value string = {{0}};
    godot.variant_stringify(variant, &string);
    int64_t size = godot.string_to_utf8_chars(&string, text->utf8, sizeof text->utf8);
    godot.variant_get_ptr_destructor(TYPE_STRING)(&string);
    if (size >= (int64_t)sizeof text->utf8) {
        size = sizeof text->utf8 - 1;
        while (size > 0 && (text->utf8[size] & 0xC0) == 0x80)
            --size;
    }
    text->utf8[size] = 0;
    return text->utf8;
}
