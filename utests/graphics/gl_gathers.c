/* Only variants make our compiler gather. Here Mesa does, so that OpenGL's rules judge the simulator's
 * sampler. */
#include "utests/graphics/gl.h"

enum { WIDTH = 5, HEIGHT = 4, CHANNELS = 2, POINTS = 8 };

/* At each corner of a texel, and at some outside the texture. */
static const char *const shader =
    "#version 450\n"
    "layout(local_size_x = 8, local_size_y = 8) in;"
    "layout(binding = 0) uniform sampler2DRect image;"
    "layout(binding = 0, std430) buffer Results { uvec4 results[8][8][2]; };"
    "void main() {"
    "    uvec2 id = gl_LocalInvocationID.xy;"
    "    results[id.y][id.x][0] = uvec4(round(255 * textureGather(image, vec2(id) - 1, 0)));"
    "    results[id.y][id.x][1] = uvec4(round(255 * textureGather(image, vec2(id) - 1, 1)));"
    "}";

static uint8_t texels[HEIGHT][WIDTH][CHANNELS];

static uint32_t texel_at(int x, int y, unsigned channel, bool has_border)
{
    int column = MAX(0, MIN(x, WIDTH - 1)), row = MAX(0, MIN(y, HEIGHT - 1));

    return has_border && (column != x || row != y) ? 0 : texels[row][column][channel];
}

LOOP_TEST(mesa_gathers_the_four_texels_around_a_point, 2)
{
    static const int corners[4][2] = {{-1, 0}, {0, 0}, {0, -1}, {-1, -1}};
    uint32_t expected[POINTS][POINTS][CHANNELS][4] = {0};
    bool has_border = _i;

    gl_open();
    fill_with_noise(texels, sizeof(texels));
    gl_new_texture(GL_TEXTURE_RECTANGLE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RG8, WIDTH, HEIGHT, 0, GL_RG, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_S,
                    has_border ? GL_CLAMP_TO_BORDER : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_T,
                    has_border ? GL_CLAMP_TO_BORDER : GL_CLAMP_TO_EDGE);

    GLuint results = gl_new_buffer(sizeof(expected), expected);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, results);
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &shader));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    for (int y = 0; y < POINTS; y++)
        for (int x = 0; x < POINTS; x++)
            for (unsigned channel = 0; channel < CHANNELS; channel++)
                for (unsigned i = 0; i < ARRAY_SIZE(corners); i++)
                    expected[y][x][channel][i] =
                        texel_at(x - 1 + corners[i][0], y - 1 + corners[i][1], channel, has_border);
    gl_expect_buffer(results, expected, sizeof(expected));
}
