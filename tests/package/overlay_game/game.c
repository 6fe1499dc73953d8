/* A Vulkan game with no window. It draws the overlay on black until that shows, and fails if it never does. */

#include <stdio.h>
#include <stdlib.h>

#include <visor/vulkan_overlay.h>

enum { width = 640, height = 360, most_frames = 2000 };
static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

static void check(VkResult result) {
    if (result == VK_SUCCESS) return;
    fprintf(stderr, "Vulkan failed with %d\n", result);
    exit(2);
}

typedef struct Game {
    VisorVulkanSettings vulkan;
    VkQueue queue;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkCommandBuffer commands;
    const uint32_t* pixels;
} Game;

static void open_device(Game* game) {
    const VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    uint32_t count = 1;
    VISOR_VULKAN_DEFAULT_SETTINGS(&game->vulkan);
    game->vulkan.get_instance_proc_addr = vkGetInstanceProcAddr;
    check(vkCreateInstance(&instance, NULL, &game->vulkan.instance));
    vkEnumeratePhysicalDevices(game->vulkan.instance, &count, &game->vulkan.physical_device);
    check(vkCreateDevice(game->vulkan.physical_device, &device, NULL, &game->vulkan.device));
    vkGetDeviceQueue(game->vulkan.device, 0, 0, &game->queue);
}

/* Software Vulkan can draw into an image that is mapped. */
static VkImageView make_picture(Game* game) {
    VkDevice device = game->vulkan.device;
    const VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent = {width, height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .tiling = VK_IMAGE_TILING_LINEAR,
                                     .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    VkImageView made;
    check(vkCreateImage(device, &image, NULL, &view.image));
    vkGetImageMemoryRequirements(device, view.image, &needs);
    allocation.allocationSize = needs.size;
    check(vkAllocateMemory(device, &allocation, NULL, &memory));
    check(vkBindImageMemory(device, view.image, memory, 0));
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void**)&game->pixels));
    check(vkCreateImageView(device, &view, NULL, &made));
    return made;
}

static void make_pass(Game* game, VkImageView picture) {
    VkDevice device = game->vulkan.device;
    const VkAttachmentDescription attachment = {.format = format,
                                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &reference};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass};
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .attachmentCount = 1,
                                           .pAttachments = &picture,
                                           .width = width,
                                           .height = height,
                                           .layers = 1};
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    check(vkCreateRenderPass(device, &pass, NULL, &game->pass));
    framebuffer.renderPass = game->pass;
    check(vkCreateFramebuffer(device, &framebuffer, NULL, &game->framebuffer));
    check(vkCreateCommandPool(device, &pool, NULL, &commands.commandPool));
    check(vkAllocateCommandBuffers(device, &commands, &game->commands));
}

/* Returns how many pixels are not black. */
static int draw(const Game* game, VisorVulkanOverlay* overlay) {
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkClearValue black = {{{0}}};
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = game->pass,
                                        .framebuffer = game->framebuffer,
                                        .renderArea = {{0, 0}, {width, height}},
                                        .clearValueCount = 1,
                                        .pClearValues = &black};
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &game->commands};
    int lit = 0;
    VISOR_ZONE_BEGIN(zone, "draw");
    check(vkBeginCommandBuffer(game->commands, &begin));
    vkCmdBeginRenderPass(game->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    VISOR_VULKAN_OVERLAY_DRAW(overlay, game->commands, pass.renderArea.extent);
    vkCmdEndRenderPass(game->commands);
    check(vkEndCommandBuffer(game->commands));
    check(vkQueueSubmit(game->queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(game->queue));
    for (int pixel = 0; pixel < width * height; ++pixel)
        lit += (game->pixels[pixel] & 0xFFFFFF) != 0;
    VISOR_ZONE_END(zone);
    VISOR_FRAME();
    return lit;
}

int main(void) {
    Game game;
    open_device(&game);
    make_pass(&game, make_picture(&game));
    VisorVulkan* const vulkan = VISOR_VULKAN_CREATE(&game.vulkan);
    VisorVulkanTarget target = VISOR_VULKAN_TARGET(format);
    target.render_pass = game.pass;
    VisorVulkanOverlay* const overlay = VISOR_VULKAN_OVERLAY_CREATE(vulkan, &target);
    int frame = 0;
    while (frame < most_frames && draw(&game, overlay) < 1000)
        ++frame;
    VISOR_VULKAN_OVERLAY_DESTROY(overlay);
    VISOR_VULKAN_DESTROY(vulkan);
    vkDeviceWaitIdle(game.vulkan.device);
    return frame < most_frames ? 0 : 1;
}
