# SDL3 as the static library SDL3::SDL3: windows, Vulkan surfaces, input and file dialogs.
# It loads X11, Wayland, D-Bus (for the dialogs' portal) and libdecor (for title bars) only when they are needed.
# It is linked into programs only, never into the plugin, and is not installed.
include_guard(GLOBAL)

block()
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # SDL's options give way to these variables
    set(SDL_STATIC ON)
    set(SDL_GPU OFF)
    if(VISOR_BUILD_TESTS AND NOT WIN32)
        set(SDL_GPU ON) # for a game that the layer is tested on
    endif()
    set(SDL_HIDAPI ON) # 3.2.10 does not link without the virtual joystick, which depends on this
    foreach(option IN ITEMS SHARED INSTALL TEST_LIBRARY
            AUDIO CAMERA HAPTIC HIDAPI_JOYSTICK HIDAPI_LIBUSB POWER RENDER SENSOR
            IBUS KMSDRM LIBURING OFFSCREEN OPENGL OPENGLES PIPEWIRE)
        set(SDL_${option} OFF)
    endforeach()

    visor_make_available(sdl3 GIT_REPOSITORY https://github.com/libsdl-org/SDL.git GIT_TAG release-3.2.10
        GIT_SHALLOW ON SYSTEM)
endblock()
