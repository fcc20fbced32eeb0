/* Runs compute shaders under Mesa's Vulkan driver. Any error fails the test, and nothing is released. */
#pragma once

#include <vulkan/vulkan.h>

#include "utests/test.h"

#define ck_assert_vk(call) ck_assert_int_eq(call, VK_SUCCESS)
#define VK_INFO(type, kind, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##kind, __VA_ARGS__})

struct vulkan {
    VkPhysicalDevice chip;
    VkDevice device;
};

const struct vulkan *vulkan(void);

/* A storage buffer or a linear storage image, in coherent memory of its own that can be exported. */
struct vulkan_object {
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkSubresourceLayout layout;
    VkDeviceMemory memory;
    void *map;
};

struct vulkan_object vulkan_buffer(size_t size);
struct vulkan_object vulkan_image(VkImageViewType type, VkFormat format,
                                  VkExtent3D size);    /* Layers are along z. */
int vulkan_export(const struct vulkan_object *object); /* A new descriptor of its dma-buf. */

struct vulkan_dispatch {
    const uint32_t *shader;
    size_t shader_size;
    const struct vulkan_object *object; /* At binding 0. */
    uint32_t push_constant;
    VkExtent3D groups;
};

void vulkan_run(const struct vulkan_dispatch *dispatch); /* And waits. */
