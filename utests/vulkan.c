#include "utests/vulkan.h"

#include "support/util.h"

static const VkExternalMemoryHandleTypeFlagBits dma_buf = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;

const struct vulkan *vulkan(void)
{
    static const char *const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                             VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME};
    static struct vulkan state;
    VkInstance instance;
    uint32_t count = 1;

    if (state.device)
        return &state;

    const VkApplicationInfo *application =
        VK_INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1);
    ck_assert_vk(
        vkCreateInstance(VK_INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application),
                         NULL, &instance));
    ck_assert_vk(vkEnumeratePhysicalDevices(instance, &count, &state.chip));
    ck_assert_uint_eq(count, 1);

    const VkDeviceQueueCreateInfo *queue = VK_INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                   .queueCount = 1, .pQueuePriorities = &(float){1});
    const VkDeviceCreateInfo *device =
        VK_INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue,
                .enabledExtensionCount = ARRAY_SIZE(extensions), .ppEnabledExtensionNames = extensions);
    ck_assert_vk(vkCreateDevice(state.chip, device, NULL, &state.device));
    return &state;
}

static uint32_t coherent_memory_type(void)
{
    VkPhysicalDeviceMemoryProperties memory;

    vkGetPhysicalDeviceMemoryProperties(vulkan()->chip, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
            return i;
    ck_abort_msg("no memory is coherent");
}

static void allocate(struct vulkan_object *object, VkDeviceSize size)
{
    const VkExportMemoryAllocateInfo *export =
        VK_INFO(VkExportMemoryAllocateInfo, EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = dma_buf);
    const VkMemoryAllocateInfo *memory =
        VK_INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = export, .allocationSize = size,
                .memoryTypeIndex = coherent_memory_type());

    ck_assert_vk(vkAllocateMemory(vulkan()->device, memory, NULL, &object->memory));
    ck_assert_vk(vkMapMemory(vulkan()->device, object->memory, 0, VK_WHOLE_SIZE, 0, &object->map));
}

struct vulkan_object vulkan_buffer(size_t size)
{
    const VkExternalMemoryBufferCreateInfo *external =
        VK_INFO(VkExternalMemoryBufferCreateInfo, EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = dma_buf);
    const VkBufferCreateInfo *buffer = VK_INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .pNext = external,
                                               .size = size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkDevice device = vulkan()->device;
    struct vulkan_object object = {0};
    VkMemoryRequirements needs;

    ck_assert_vk(vkCreateBuffer(device, buffer, NULL, &object.buffer));
    vkGetBufferMemoryRequirements(device, object.buffer, &needs);
    allocate(&object, needs.size);
    ck_assert_vk(vkBindBufferMemory(device, object.buffer, object.memory, 0));
    return object;
}

static const VkImageSubresourceRange whole_image = {
    .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = VK_REMAINING_ARRAY_LAYERS};

static VkImageType image_type_of(VkImageViewType type)
{
    if (type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
        return VK_IMAGE_TYPE_1D;
    return type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

static VkCommandBuffer begin_commands(void)
{
    VkDevice device = vulkan()->device;
    VkCommandBuffer commands;
    VkCommandPool pool;

    ck_assert_vk(
        vkCreateCommandPool(device, VK_INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool));

    const VkCommandBufferAllocateInfo *allocation =
        VK_INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                .commandBufferCount = 1);
    ck_assert_vk(vkAllocateCommandBuffers(device, allocation, &commands));
    ck_assert_vk(
        vkBeginCommandBuffer(commands, VK_INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    return commands;
}

static void run_commands(VkCommandBuffer commands)
{
    const VkSubmitInfo *submission =
        VK_INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    VkQueue queue;

    ck_assert_vk(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(vulkan()->device, 0, 0, &queue);
    ck_assert_vk(vkQueueSubmit(queue, 1, submission, VK_NULL_HANDLE));
    ck_assert_vk(vkQueueWaitIdle(queue));
}

static void make_layout_general(VkImage image)
{
    const VkImageMemoryBarrier *barrier =
        VK_INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                .image = image, .subresourceRange = whole_image);
    VkCommandBuffer commands = begin_commands();

    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL,
                         0, NULL, 1, barrier);
    run_commands(commands);
}

struct vulkan_object vulkan_image(VkImageViewType type, VkFormat format, VkExtent3D size)
{
    bool is_3d = type == VK_IMAGE_VIEW_TYPE_3D;
    const VkExternalMemoryImageCreateInfo *external =
        VK_INFO(VkExternalMemoryImageCreateInfo, EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = dma_buf);
    const VkImageCreateInfo *image =
        VK_INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .pNext = external, .imageType = image_type_of(type),
                .format = format, .extent = {size.width, size.height, is_3d ? size.depth : 1}, .mipLevels = 1,
                .arrayLayers = is_3d ? 1 : size.depth, .samples = VK_SAMPLE_COUNT_1_BIT,
                .tiling = VK_IMAGE_TILING_LINEAR, .usage = VK_IMAGE_USAGE_STORAGE_BIT);
    VkDevice device = vulkan()->device;
    struct vulkan_object object = {0};
    VkMemoryRequirements needs;

    ck_assert_vk(vkCreateImage(device, image, NULL, &object.image));
    vkGetImageMemoryRequirements(device, object.image, &needs);
    allocate(&object, needs.size);
    ck_assert_vk(vkBindImageMemory(device, object.image, object.memory, 0));
    vkGetImageSubresourceLayout(device, object.image,
                                &(VkImageSubresource){.aspectMask = whole_image.aspectMask}, &object.layout);

    const VkImageViewCreateInfo *view =
        VK_INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = object.image, .viewType = type,
                .format = format, .subresourceRange = whole_image);
    ck_assert_vk(vkCreateImageView(device, view, NULL, &object.view));
    make_layout_general(object.image);
    return object;
}

int vulkan_export(const struct vulkan_object *object)
{
    PFN_vkGetMemoryFdKHR get_fd =
        (PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(vulkan()->device, "vkGetMemoryFdKHR");
    const VkMemoryGetFdInfoKHR *request = VK_INFO(VkMemoryGetFdInfoKHR, MEMORY_GET_FD_INFO_KHR,
                                                  .memory = object->memory, .handleType = dma_buf);
    int fd;

    ck_assert_vk(get_fd(vulkan()->device, request, &fd));
    return fd;
}

static VkDescriptorSet describe(const struct vulkan_object *object, VkDescriptorSetLayout *set_layout)
{
    VkDescriptorType type =
        object->image ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {
        .descriptorType = type, .descriptorCount = 1, .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo *layout =
        VK_INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                .pBindings = &binding);
    const VkDescriptorPoolCreateInfo *sizes =
        VK_INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
                .pPoolSizes = &(VkDescriptorPoolSize){type, 1});
    VkDevice device = vulkan()->device;
    VkDescriptorPool pool;
    VkDescriptorSet set;

    ck_assert_vk(vkCreateDescriptorSetLayout(device, layout, NULL, set_layout));
    ck_assert_vk(vkCreateDescriptorPool(device, sizes, NULL, &pool));

    const VkDescriptorSetAllocateInfo *allocation =
        VK_INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                .descriptorSetCount = 1, .pSetLayouts = set_layout);
    ck_assert_vk(vkAllocateDescriptorSets(device, allocation, &set));

    const VkWriteDescriptorSet *write =
        VK_INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .descriptorCount = 1,
                .descriptorType = type,
                .pImageInfo = &(VkDescriptorImageInfo){.imageView = object->view,
                                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL},
                .pBufferInfo = &(VkDescriptorBufferInfo){object->buffer, 0, VK_WHOLE_SIZE});
    vkUpdateDescriptorSets(device, 1, write, 0, NULL);
    return set;
}

static VkPipeline make_pipeline(const struct vulkan_dispatch *dispatch, VkDescriptorSetLayout set_layout,
                                VkPipelineLayout *pipeline_layout)
{
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(dispatch->push_constant)};
    const VkPipelineLayoutCreateInfo *layout =
        VK_INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                .pSetLayouts = &set_layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &constants);
    const VkShaderModuleCreateInfo *code =
        VK_INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = dispatch->shader_size,
                .pCode = dispatch->shader);
    VkDevice device = vulkan()->device;
    VkShaderModule module;
    VkPipeline pipeline;

    ck_assert_vk(vkCreatePipelineLayout(device, layout, NULL, pipeline_layout));
    ck_assert_vk(vkCreateShaderModule(device, code, NULL, &module));

    const VkPipelineShaderStageCreateInfo *stage =
        VK_INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    const VkComputePipelineCreateInfo *compute =
        VK_INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage,
                .layout = *pipeline_layout);
    ck_assert_vk(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, compute, NULL, &pipeline));
    return pipeline;
}

void vulkan_run(const struct vulkan_dispatch *dispatch)
{
    const VkMemoryBarrier *to_host =
        VK_INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorSet set = describe(dispatch->object, &set_layout);
    VkPipeline pipeline = make_pipeline(dispatch, set_layout, &layout);
    VkCommandBuffer commands = begin_commands();

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(dispatch->push_constant),
                       &dispatch->push_constant);
    vkCmdDispatch(commands, dispatch->groups.width, dispatch->groups.height, dispatch->groups.depth);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         to_host, 0, NULL, 0, NULL);
    run_commands(commands);
}
