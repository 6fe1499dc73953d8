// The Windows layer between a made-up loader and a made-up driver, since Wine's own loader has no layers.
#include <gmock/gmock.h>

#include "client/windows.hpp"

#define VK_NO_PROTOTYPES
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_win32.h>

namespace visor {
namespace {

std::vector<std::string> driver_calls;
const void* driver_instance = &driver_calls;  // a handle points to its dispatch table

PFN_vkVoidFunction driver_function(VkInstance /*instance*/, const char* name) {
    const PFN_vkCreateInstance create = [](const VkInstanceCreateInfo*, const VkAllocationCallbacks*,
                                           VkInstance* made) {
        *made = reinterpret_cast<VkInstance>(&driver_instance);
        return VK_SUCCESS;
    };
    const PFN_vkCreateWin32SurfaceKHR create_surface = [](VkInstance, const VkWin32SurfaceCreateInfoKHR*,
                                                          const VkAllocationCallbacks*, VkSurfaceKHR* made) {
        driver_calls.emplace_back("create");
        *made = reinterpret_cast<VkSurfaceKHR>(&driver_calls);
        return VK_SUCCESS;
    };
    const PFN_vkDestroySurfaceKHR destroy_surface = [](VkInstance, VkSurfaceKHR, const VkAllocationCallbacks*) {
        driver_calls.emplace_back("destroy");
    };
    const std::string_view wanted = name;
    if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create);
    if (wanted == "vkCreateWin32SurfaceKHR") return reinterpret_cast<PFN_vkVoidFunction>(create_surface);
    return wanted == "vkDestroySurfaceKHR" ? reinterpret_cast<PFN_vkVoidFunction>(destroy_surface) : nullptr;
}

TEST(WindowsLayer, TakesItsPlaceAndPassesAWin32SurfaceOn) {
    VkNegotiateLayerInterface terms{.loaderLayerInterfaceVersion = 2};
    const auto negotiate =
        function_in<PFN_vkNegotiateLoaderLayerInterfaceVersion>(LoadLibraryW(L"visor.dll"), "visor_layer_negotiate");
    ASSERT_EQ(negotiate(&terms), VK_SUCCESS);
    VkInstance instance = nullptr;
    const auto hook = [&](const char* name) { return terms.pfnGetInstanceProcAddr(instance, name); };

    VkLayerInstanceLink link{.pfnNextGetInstanceProcAddr = driver_function};
    const VkLayerInstanceCreateInfo chain{
        VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&link}};
    const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &chain};
    ASSERT_EQ(reinterpret_cast<PFN_vkCreateInstance>(hook("vkCreateInstance"))(&info, nullptr, &instance), VK_SUCCESS);

    const PFN_vkVoidFunction create = hook("vkCreateWin32SurfaceKHR");
    EXPECT_NE(create, driver_function(instance, "vkCreateWin32SurfaceKHR"));
    const VkWin32SurfaceCreateInfoKHR window{VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR};
    VkSurfaceKHR surface{};
    ASSERT_EQ(reinterpret_cast<PFN_vkCreateWin32SurfaceKHR>(create)(instance, &window, nullptr, &surface), VK_SUCCESS);
    reinterpret_cast<PFN_vkDestroySurfaceKHR>(hook("vkDestroySurfaceKHR"))(instance, surface, nullptr);
    EXPECT_THAT(driver_calls, testing::ElementsAre("create", "destroy"));
}

}  // namespace
}  // namespace visor
