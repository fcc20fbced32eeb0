#include "utests/sequences/author.h"

enum { SLACK_ROWS = 6, TEXEL_ALIGNMENT = 4 };

static const struct texel_format formats[] = {
    {{CL_RGBA, CL_FLOAT}, OF_REAL_TEXELS, 16},      {{CL_R, CL_FLOAT}, OF_REAL_TEXELS, 4},
    {{CL_RGBA, CL_HALF_FLOAT}, OF_REAL_TEXELS, 8},  {{CL_RGBA, CL_UNORM_INT8}, OF_REAL_TEXELS, 4},
    {{CL_R, CL_UNORM_INT8}, OF_REAL_TEXELS, 1},     {{CL_RG, CL_UNORM_INT16}, OF_REAL_TEXELS, 4},
    {{CL_R, CL_UNSIGNED_INT32}, OF_UINT_TEXELS, 4}, {{CL_RGBA, CL_UNSIGNED_INT8}, OF_UINT_TEXELS, 4},
};

static const struct texel_format *pick_format(struct generator *g, enum element element)
{
    for (;;) {
        const struct texel_format *format = &formats[below(g, ARRAY_SIZE(formats))];

        if (format->element == element)
            return format;
    }
}

static unsigned create(struct author *a, struct object object, bool is_root)
{
    unsigned index = a->sequence->object_count;

    if (index == MAX_OBJECTS)
        return NO_OBJECT;
    if (is_root)
        object.root = index;
    a->sequence->objects[a->sequence->object_count++] = object;
    add_step(a, (struct step){STEP_CREATE, .to.object = index});
    return index;
}

unsigned add_object(struct author *a, enum element element, bool is_plain)
{
    struct generator *g = &a->g;
    struct object object = {.width = a->width, .height = a->height, .layers = 1};

    if (!is_plain && chance(g, 25))
        object.backing = between(g, IN_MAPPABLE_MEMORY, IN_HOST_MEMORY);
    if (is_texel(element)) {
        if (chance(g, 15)) {
            object.width += below(g, 5);
            object.height += below(g, 5);
        }
        object.format = pick_format(g, element);
        object.pitch = object.width * object.format->bytes;
        object.bytes = object.pitch * object.height;
        return create(a, object, true);
    }
    if (!is_plain && features_of(a->pool->chip) & INNER_POINTERS && chance(g, 8))
        object.backing = IN_SHARED_MEMORY;
    object.bytes = a->pitch * a->height * element_bytes(element);
    if (chance(g, is_plain ? 30 : 70))
        object.bytes =
            a->pitch * (ONE_OF(g, 1, 1, 2) * a->height + SLACK_ROWS) * sizeof(cl_uint) + below(g, 8);
    return create(a, object, true);
}

unsigned add_layered_image(struct author *a)
{
    struct object image = {
        .format = pick_format(&a->g, OF_REAL_TEXELS), .width = a->width, .height = a->height};

    image.layers = between(&a->g, 2, 5);
    image.pitch = image.width * image.format->bytes;
    image.bytes = image.pitch * image.height * image.layers;
    return create(a, image, true);
}

unsigned add_copy_of(struct author *a, unsigned original)
{
    struct object object = *object_at(a, original);

    object.offset = 0;
    object.backing = IN_DRIVER;
    object.starts_undefined = !a->next_waits && chance(&a->g, 70);
    if (object.format) {
        object.pitch = object.width * object.format->bytes;
        object.bytes = object.pitch * object.height * object.layers;
    }

    unsigned copy = create(a, object, true);
    if (copy != NO_OBJECT)
        add_copy(a, copy, original, true);
    return copy;
}

/* A sub-buffer, or an image on a buffer. */
unsigned add_view(struct author *a, unsigned parent)
{
    struct generator *g = &a->g;

    if (object_at(a, parent)->format || object_at(a, parent)->root != parent)
        return NO_OBJECT;

    unsigned room = object_at(a, parent)->bytes;
    struct object view = {parent, .width = a->width, .height = a->height, .layers = 1};
    if (gen_device_offers(a->pool->chip, "cl_khr_image2d_from_buffer") && chance(g, 35)) {
        view.format = pick_format(g, ONE_OF(g, OF_REAL_TEXELS, OF_REAL_TEXELS, OF_UINT_TEXELS));
        view.pitch = align_up(a->pitch, TEXEL_ALIGNMENT) * view.format->bytes;
        view.bytes = view.pitch * view.height;
        return view.bytes <= room ? create(a, view, false) : NO_OBJECT;
    }
    view.offset = below(g, room / 2 / SUB_BUFFER_ALIGNMENT + 1) * SUB_BUFFER_ALIGNMENT;
    view.bytes = room - view.offset;
    if (chance(g, 50))
        view.bytes = MIN(view.bytes, a->pitch * a->height * sizeof(cl_uint));
    return create(a, view, false);
}

bool object_suits(const struct object *object, enum element element)
{
    return object->format ? object->format->element == element && object->layers == 1 : !is_texel(element);
}

unsigned pick_object(struct author *a, unsigned among, const enum element *element)
{
    unsigned first = below(&a->g, among);

    for (unsigned i = 0; i < among; i++) {
        unsigned index = (first + i) % among;

        if (!a->is_released[index] && (!element || object_suits(object_at(a, index), *element)))
            return index;
    }
    return NO_OBJECT;
}

void release_object(struct author *a, unsigned object)
{
    if (object == NO_OBJECT || a->is_released[object])
        return;
    a->is_released[object] = true;
    add_step(a, (struct step){STEP_RELEASE, .to.object = object});
}
