/* Mesa's Vulkan driver runs a compute shader on the simulator. */
#include <stdint.h>

#include "arithmetic.h"
#include "collatz.h"
#include "doubles.h"
#include "messages.h"
#include "utests/vulkan.h"

enum { GROUP_SIZE = 64, GROUPS = 4, COUNT = GROUPS * GROUP_SIZE, STEP_LIMIT = 100 };

static uint32_t collatz_steps(uint32_t number)
{
    uint32_t count = 0;

    for (; number != 1 && count < STEP_LIMIT; count++)
        number = number % 2 ? 3 * number + 1 : number / 2;
    return count;
}

/* The numbers start as 1, 2, 3 and so on. */
static const uint32_t *run_shader(const uint32_t *shader, size_t size)
{
    struct vulkan_object buffer = vulkan_buffer(COUNT * sizeof(uint32_t));
    uint32_t *numbers = buffer.map;

    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i + 1;
    vulkan_run(&(struct vulkan_dispatch){shader, size, &buffer, .push_constant = STEP_LIMIT,
                                         .groups = {GROUPS, 1, 1}});
    return numbers;
}

static void expect_doubling(const uint32_t *shader, size_t size)
{
    const uint32_t *numbers = run_shader(shader, size);

    for (uint32_t i = 0; i < COUNT; i++)
        ck_assert_uint_eq(numbers[i], 2 * (i + 1));
}

TEST(messages_to_a_bound_buffer_give_right_answers)
{
    expect_doubling(messages, sizeof(messages));
}

TEST(arithmetic_of_each_width_gives_right_answers)
{
    VkPhysicalDeviceFeatures features;

    vkGetPhysicalDeviceFeatures(vulkan()->chip, &features);
    if (!features.shaderInt16)
        skip_test("this chip computes only in 32 bits");
    if (features.shaderFloat64)
        expect_doubling(doubles, sizeof(doubles));
    else
        expect_doubling(arithmetic, sizeof(arithmetic));
}

TEST(a_compute_shader_gives_right_answers)
{
    const uint32_t *numbers = run_shader(collatz, sizeof(collatz));

    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t mirror = i ^ (GROUP_SIZE - 1);

        ck_assert_uint_eq(numbers[i], collatz_steps(mirror + 1));
    }
}
