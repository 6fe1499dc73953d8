#include "profiler/desktop/presenter.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include <SDL3/SDL_error.h>
#include <SDL3/SDL_vulkan.h>

namespace visor {
namespace {

template <typename Item>
std::vector<Item> listed(const auto& list, auto... owners) {
    std::uint32_t count = 0;
    list(owners..., &count, nullptr);
    std::vector<Item> items(count);
    list(owners..., &count, items.data());
    items.resize(count);
    return items;
}

VkInstance make_instance() {
    volkInitializeCustom(reinterpret_cast<PFN_vkGetInstanceProcAddr>(SDL_Vulkan_GetVkGetInstanceProcAddr()));
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Visor", .apiVersion = VK_API_VERSION_1_0};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    info.ppEnabledExtensionNames = SDL_Vulkan_GetInstanceExtensions(&info.enabledExtensionCount);
    VkInstance instance = VK_NULL_HANDLE;
    require_success(vkCreateInstance(&info, nullptr, &instance),
                    "the desktop profiler needs a Vulkan driver: vkCreateInstance");
    volkLoadInstance(instance);
    return instance;
}

std::optional<std::uint32_t> presenting_family(VkPhysicalDevice gpu, VkSurfaceKHR surface) {
    const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, gpu);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        VkBool32 presents = VK_FALSE;
        vkGetPhysicalDeviceSurfaceSupportKHR(gpu, family, surface, &presents);
        if (presents && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) return family;
    }
    return std::nullopt;
}

bool is_hardware(VkPhysicalDevice gpu) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu, &properties);
    return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

// The theme's translucent colours are chosen for blending without a conversion to linear light.
VkSurfaceFormatKHR choose_format(VkPhysicalDevice gpu, VkSurfaceKHR surface) {
    const auto formats = listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, gpu, surface);
    if (formats.empty()) throw std::runtime_error("the Vulkan driver has no format for this window");
    const auto plain = std::ranges::find_if(formats, [](VkSurfaceFormatKHR at) {
        return (at.format == VK_FORMAT_B8G8R8A8_UNORM || at.format == VK_FORMAT_R8G8B8A8_UNORM) &&
               at.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
    });
    return plain == formats.end() ? formats.front() : *plain;
}

// On Wayland, FIFO blocks for as long as the window is out of sight. The main loop paces the frames.
VkPresentModeKHR choose_mode(VkPhysicalDevice gpu, VkSurfaceKHR surface) {
    const auto modes = listed<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, gpu, surface);
    return std::ranges::count(modes, VK_PRESENT_MODE_MAILBOX_KHR) > 0 ? VK_PRESENT_MODE_MAILBOX_KHR
                                                                      : VK_PRESENT_MODE_FIFO_KHR;
}

}  // namespace

Presenter::Roots::~Roots() {
    if (device) vkDestroyDevice(device, nullptr);
    if (surface) vkDestroySurfaceKHR(instance, surface, nullptr);
    if (instance) vkDestroyInstance(instance, nullptr);
}

Presenter::Presenter(SDL_Window* window) {
    open_device(window);
    format_ = choose_format(gpu_, roots_.surface);
    make_pass();
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = family_};
    pool_ = {roots_.device, vkCreateCommandPool, vkDestroyCommandPool, pool, "vkCreateCommandPool"};
    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
    require_success(vkAllocateCommandBuffers(roots_.device, &commands, &commands_), "vkAllocateCommandBuffers");
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    finished_ = {roots_.device, vkCreateFence, vkDestroyFence, fence, "vkCreateFence"};
    acquired_ = make_semaphore();
    renderer_.emplace(device_, RenderTarget{.format = format_.format,
                                            .color_space = format_.colorSpace,
                                            .render_pass = pass_.get(),
                                            .frames_in_flight = 1});
}

Presenter::~Presenter() {
    vkDeviceWaitIdle(roots_.device);
}

void Presenter::open_device(SDL_Window* window) {
    roots_.instance = make_instance();
    if (!SDL_Vulkan_CreateSurface(window, roots_.instance, nullptr, &roots_.surface)) {
        throw std::runtime_error(std::string("Vulkan cannot draw in the window: ") + SDL_GetError());
    }
    auto gpus = listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, roots_.instance);
    std::stable_partition(gpus.begin(), gpus.end(), is_hardware);
    for (VkPhysicalDevice gpu : gpus) {
        const std::optional<std::uint32_t> family = presenting_family(gpu, roots_.surface);
        if (!family) continue;
        gpu_ = gpu;
        family_ = *family;
        break;
    }
    if (!gpu_) throw std::runtime_error("the desktop profiler needs a Vulkan driver that can draw on this display");

    const float priority = 0;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const char* extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
    require_success(vkCreateDevice(gpu_, &info, nullptr, &device_.handle), "vkCreateDevice");
    roots_.device = device_.handle;
    volkLoadDeviceTable(&device_.table, device_.handle);
    vkGetPhysicalDeviceMemoryProperties(gpu_, &device_.memory);
    vkGetDeviceQueue(device_.handle, family_, 0, &queue_);
}

void Presenter::make_pass() {
    const VkAttachmentDescription color{.format = format_.format,
                                        .samples = VK_SAMPLE_COUNT_1_BIT,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                        .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
    const VkSubpassDependency after_acquire{.srcSubpass = VK_SUBPASS_EXTERNAL,
                                            .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                            .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                            .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &color,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &after_acquire};
    pass_ = {roots_.device, vkCreateRenderPass, vkDestroyRenderPass, info, "vkCreateRenderPass"};
}

DeviceObject<VkSemaphore> Presenter::make_semaphore() const {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return {roots_.device, vkCreateSemaphore, vkDestroySemaphore, info, "vkCreateSemaphore"};
}

void Presenter::add_image(VkImage handle) {
    Image& image = images_.emplace_back();
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = handle,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format_.format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    image.view = {roots_.device, vkCreateImageView, vkDestroyImageView, view, "vkCreateImageView"};
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = pass_.get(),
                                              .attachmentCount = 1,
                                              .pAttachments = &image.view.get(),
                                              .width = extent_.width,
                                              .height = extent_.height,
                                              .layers = 1};
    image.framebuffer = {roots_.device, vkCreateFramebuffer, vkDestroyFramebuffer, framebuffer, "vkCreateFramebuffer"};
    image.drawn = make_semaphore();
}

// False if the window no longer has that size, which SDL has yet to hear.
bool Presenter::make_swapchain(VkExtent2D wanted) {
    VkSurfaceCapabilitiesKHR can;
    require_success(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_, roots_.surface, &can),
                    "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    if (wanted.width < std::max(can.minImageExtent.width, 1U) || wanted.width > can.maxImageExtent.width ||
        wanted.height < std::max(can.minImageExtent.height, 1U) || wanted.height > can.maxImageExtent.height) {
        return false;
    }
    require_success(vkDeviceWaitIdle(roots_.device), "vkDeviceWaitIdle");
    images_.clear();
    // Opaque is the lowest bit.
    const VkFlags alpha = can.supportedCompositeAlpha & (~can.supportedCompositeAlpha + 1);
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = roots_.surface,
                                        .minImageCount = can.minImageCount,
                                        .imageFormat = format_.format,
                                        .imageColorSpace = format_.colorSpace,
                                        .imageExtent = wanted,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                        .preTransform = can.currentTransform,
                                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                                        .presentMode = choose_mode(gpu_, roots_.surface),
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_.get()};
    swapchain_ = {roots_.device, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info, "vkCreateSwapchainKHR"};
    extent_ = wanted;
    for (VkImage image : listed<VkImage>(vkGetSwapchainImagesKHR, roots_.device, swapchain_.get())) {
        add_image(image);
    }
    is_outdated_ = false;
    return true;
}

void Presenter::record(const Image& image, const ImDrawData& data) {
    require_success(vkResetCommandPool(roots_.device, pool_.get(), 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require_success(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
    // The theme's panel. Clearing to it is cheaper than drawing it, which matters to a software driver.
    const VkClearValue background{.color = {.float32 = {0x12 / 255.0F, 0x15 / 255.0F, 0x1B / 255.0F, 1}}};
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass_.get(),
                                     .framebuffer = image.framebuffer.get(),
                                     .renderArea = {{0, 0}, extent_},
                                     .clearValueCount = 1,
                                     .pClearValues = &background};
    vkCmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
    renderer_->draw(commands_, data);
    vkCmdEndRenderPass(commands_);
    require_success(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
}

bool Presenter::present(const ImDrawData& data) {
    const VkExtent2D size{static_cast<std::uint32_t>(data.DisplaySize.x),
                          static_cast<std::uint32_t>(data.DisplaySize.y)};
    if ((is_outdated_ || size.width != extent_.width || size.height != extent_.height) && !make_swapchain(size))
        return false;
    require_success(vkWaitForFences(roots_.device, 1, &finished_.get(), VK_TRUE, UINT64_MAX), "vkWaitForFences");

    constexpr std::uint64_t longest_wait_ns = 100'000'000;
    std::uint32_t index = 0;
    VkResult result = vkAcquireNextImageKHR(roots_.device, swapchain_.get(), longest_wait_ns, acquired_.get(),
                                            VK_NULL_HANDLE, &index);
    is_outdated_ = result == VK_ERROR_OUT_OF_DATE_KHR;
    if (is_outdated_ || result == VK_TIMEOUT || result == VK_NOT_READY) return false;
    if (result != VK_SUBOPTIMAL_KHR) require_success(result, "vkAcquireNextImageKHR");

    const Image& image = images_[index];
    record(image, data);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &acquired_.get(),
                              .pWaitDstStageMask = &stage,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands_,
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &image.drawn.get()};
    require_success(vkResetFences(roots_.device, 1, &finished_.get()), "vkResetFences");
    require_success(vkQueueSubmit(queue_, 1, &submit, finished_.get()), "vkQueueSubmit");
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &image.drawn.get(),
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain_.get(),
                                .pImageIndices = &index};
    result = vkQueuePresentKHR(queue_, &info);
    is_outdated_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (!is_outdated_) require_success(result, "vkQueuePresentKHR");
    return result != VK_ERROR_OUT_OF_DATE_KHR;
}

}  // namespace visor
