/* Mesa's Vulkan driver runs a compute shader on the simulator. */
#include <vulkan/vulkan.h>

#include "arithmetic.h"
#include "collatz.h"
#include "doubles.h"
#include "messages.h"
#include "utests/test.h"

#define SUCCEED(call) ck_assert_int_eq(call, VK_SUCCESS)
#define INFO(type, kind, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##kind, __VA_ARGS__})

enum { GROUP_SIZE = 64, GROUPS = 4, COUNT = GROUPS * GROUP_SIZE, STEP_LIMIT = 100 };

struct job {
    VkInstance instance;
    VkPhysicalDevice chip;
    VkDevice device;
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *numbers;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
};

static void open_device(struct job *job)
{
    uint32_t count = 1;

    SUCCEED(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO), NULL, &job->instance));
    SUCCEED(vkEnumeratePhysicalDevices(job->instance, &count, &job->chip));
    ck_assert_uint_eq(count, 1);

    const VkDeviceQueueCreateInfo *queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
                                                .queueCount = 1, .pQueuePriorities = &(float){1});
    const VkDeviceCreateInfo *device =
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue);
    SUCCEED(vkCreateDevice(job->chip, device, NULL, &job->device));
}

static uint32_t coherent_memory_type(const struct job *job)
{
    VkPhysicalDeviceMemoryProperties memory;

    vkGetPhysicalDeviceMemoryProperties(job->chip, &memory);
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
        if (memory.memoryTypes[i].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
            return i;
    ck_abort_msg("no memory is coherent");
}

static void make_buffer(struct job *job)
{
    VkMemoryRequirements needs;
    const VkBufferCreateInfo *buffer =
        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = COUNT * sizeof(uint32_t),
             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    SUCCEED(vkCreateBuffer(job->device, buffer, NULL, &job->buffer));
    vkGetBufferMemoryRequirements(job->device, job->buffer, &needs);

    const VkMemoryAllocateInfo *memory =
        INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
             .memoryTypeIndex = coherent_memory_type(job));
    SUCCEED(vkAllocateMemory(job->device, memory, NULL, &job->memory));
    SUCCEED(vkBindBufferMemory(job->device, job->buffer, job->memory, 0));
    SUCCEED(vkMapMemory(job->device, job->memory, 0, VK_WHOLE_SIZE, 0, (void **)&job->numbers));
}

static void describe_buffer(struct job *job)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {
        .descriptorType = type, .descriptorCount = 1, .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo *layout =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
             .pBindings = &binding);
    const VkDescriptorPoolCreateInfo *pool =
        INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
             .pPoolSizes = &(VkDescriptorPoolSize){type, 1});

    SUCCEED(vkCreateDescriptorSetLayout(job->device, layout, NULL, &job->set_layout));
    SUCCEED(vkCreateDescriptorPool(job->device, pool, NULL, &job->descriptor_pool));

    const VkDescriptorSetAllocateInfo *set = INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                                  .descriptorPool = job->descriptor_pool,
                                                  .descriptorSetCount = 1, .pSetLayouts = &job->set_layout);
    SUCCEED(vkAllocateDescriptorSets(job->device, set, &job->set));

    const VkWriteDescriptorSet *write =
        INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = job->set, .descriptorCount = 1,
             .descriptorType = type, .pBufferInfo = &(VkDescriptorBufferInfo){job->buffer, 0, VK_WHOLE_SIZE});
    vkUpdateDescriptorSets(job->device, 1, write, 0, NULL);
}

static void make_pipeline(struct job *job, const uint32_t *shader, size_t size)
{
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};
    const VkPipelineLayoutCreateInfo *layout =
        INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
             .pSetLayouts = &job->set_layout, .pushConstantRangeCount = 1, .pPushConstantRanges = &constants);
    const VkShaderModuleCreateInfo *code =
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = shader);
    VkShaderModule module;

    SUCCEED(vkCreatePipelineLayout(job->device, layout, NULL, &job->layout));
    SUCCEED(vkCreateShaderModule(job->device, code, NULL, &module));

    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    const VkComputePipelineCreateInfo *pipeline = INFO(
        VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = job->layout);
    SUCCEED(vkCreateComputePipelines(job->device, VK_NULL_HANDLE, 1, pipeline, NULL, &job->pipeline));
    vkDestroyShaderModule(job->device, module, NULL);
}

static void record_dispatch(struct job *job)
{
    const uint32_t limit = STEP_LIMIT;
    const VkMemoryBarrier *to_host =
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_HOST_READ_BIT);

    SUCCEED(vkCreateCommandPool(job->device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL,
                                &job->command_pool));

    const VkCommandBufferAllocateInfo *commands =
        INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = job->command_pool,
             .commandBufferCount = 1);
    SUCCEED(vkAllocateCommandBuffers(job->device, commands, &job->commands));
    SUCCEED(vkBeginCommandBuffer(job->commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdBindPipeline(job->commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->pipeline);
    vkCmdBindDescriptorSets(job->commands, VK_PIPELINE_BIND_POINT_COMPUTE, job->layout, 0, 1, &job->set, 0,
                            NULL);
    vkCmdPushConstants(job->commands, job->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(limit), &limit);
    vkCmdDispatch(job->commands, GROUPS, 1, 1);
    vkCmdPipelineBarrier(job->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                         1, to_host, 0, NULL, 0, NULL);
    SUCCEED(vkEndCommandBuffer(job->commands));
}

static void run(const struct job *job)
{
    const VkSubmitInfo *submission =
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &job->commands);
    VkQueue queue;

    vkGetDeviceQueue(job->device, 0, 0, &queue);
    SUCCEED(vkQueueSubmit(queue, 1, submission, VK_NULL_HANDLE));
    SUCCEED(vkQueueWaitIdle(queue));
}

static void release(const struct job *job)
{
    vkDestroyCommandPool(job->device, job->command_pool, NULL);
    vkDestroyPipeline(job->device, job->pipeline, NULL);
    vkDestroyPipelineLayout(job->device, job->layout, NULL);
    vkDestroyDescriptorPool(job->device, job->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(job->device, job->set_layout, NULL);
    vkDestroyBuffer(job->device, job->buffer, NULL);
    vkFreeMemory(job->device, job->memory, NULL);
    vkDestroyDevice(job->device, NULL);
    vkDestroyInstance(job->instance, NULL);
}

static uint32_t collatz_steps(uint32_t number)
{
    uint32_t count = 0;

    for (; number != 1 && count < STEP_LIMIT; count++)
        number = number % 2 ? 3 * number + 1 : number / 2;
    return count;
}

/* The numbers start as 1, 2, 3 and so on. */
static void run_shader(struct job *job, const uint32_t *shader, size_t size)
{
    open_device(job);
    make_buffer(job);
    describe_buffer(job);
    make_pipeline(job, shader, size);
    record_dispatch(job);
    for (uint32_t i = 0; i < COUNT; i++)
        job->numbers[i] = i + 1;
    run(job);
}

static void expect_doubling(const uint32_t *shader, size_t size)
{
    struct job job;

    run_shader(&job, shader, size);
    for (uint32_t i = 0; i < COUNT; i++)
        ck_assert_uint_eq(job.numbers[i], 2 * (i + 1));
    release(&job);
}

TEST(messages_to_a_bound_buffer_give_right_answers)
{
    expect_doubling(messages, sizeof(messages));
}

TEST(arithmetic_of_each_width_gives_right_answers)
{
    VkPhysicalDeviceFeatures features;
    struct job job = {0};

    open_device(&job);
    vkGetPhysicalDeviceFeatures(job.chip, &features);
    release(&job);
    if (features.shaderFloat64)
        expect_doubling(doubles, sizeof(doubles));
    else
        expect_doubling(arithmetic, sizeof(arithmetic));
}

TEST(a_compute_shader_gives_right_answers)
{
    struct job job;

    run_shader(&job, collatz, sizeof(collatz));
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t mirror = i ^ (GROUP_SIZE - 1);

        ck_assert_uint_eq(job.numbers[i], collatz_steps(mirror + 1));
    }
    release(&job);
}
