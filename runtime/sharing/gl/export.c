/* Sharing GL objects in place.
 *
 * Mesa tells the pitch and the tiling of an allocation, but not where an image lies in it. The places of
 * levels and faces are private to iris, and a texture that GL has imported, such as the chroma of a video
 * frame, may start anywhere. So only a first level is exported. It is taken to start the dma-buf, with its
 * layers as close as the hardware allows, and then that is tried: GL must see a change to one texel of the
 * last layer.
 *
 * iris compresses most images, and an export does not resolve that. The interop's flush does, and turns the
 * compression off for good; so does the making of an EGL image. With neither, as over GLX in Mesa 22, an
 * image is not exported. */
#include <unistd.h>

#include "runtime/memory/format.h"
#include "runtime/sharing/gl/object.h"

/* iris packs objects up to this size into shared allocations. To export one it moves it, and the vertex
 * buffers and framebuffers that are bound keep the old address. */
enum { LARGEST_SUBALLOCATION = 1 << 20 };

/* The first to tell the pitch and the modifier, and the place of a buffer in imported memory. */
enum { FULL_EXPORT_VERSION = 2 };

static bool export_by_interop(const struct gl_link *link, const struct gl_object *object,
                              struct dma_buf_place *place)
{
    const struct interop *interop = &link->interop;
    void *context = link->system->current_context();
    struct interop_export exported = {.version = FULL_EXPORT_VERSION};
    struct interop_object named = {
        .version = 1,
        .target = object->buffer ? GL_ARRAY_BUFFER : object->target,
        .name = object->buffer ? object->buffer : object->name,
    };

    if (!object->buffer && interop->flush_objects(link->display, context, 1, &named, NULL) != INTEROP_SUCCESS)
        return false;
    if (interop->export_object(link->display, context, &named, &exported) != INTEROP_SUCCESS)
        return false;

    bool is_own_buffer = object->buffer && !object->is_immutable;
    if (exported.version < FULL_EXPORT_VERSION && !is_own_buffer) {
        close(exported.fd);
        return false;
    }
    *place = (struct dma_buf_place){
        .fd = exported.fd,
        .offset = exported.buffer_offset + object->offset,
        .modifier = exported.modifier,
        .row_pitch = exported.row_pitch,
    };
    return true;
}

static bool export_from_current(const struct gl_link *link, const struct gl_object *object,
                                struct dma_buf_place *place)
{
    if (link->interop.export_object && (object->buffer || link->interop.flush_objects))
        return export_by_interop(link, object, place);
    if (link->system->export_image && (object->target == GL_TEXTURE_2D || object->target == GL_RENDERBUFFER))
        return link->system->export_image(link, object->target, object->name, place);
    return false;
}

struct export_job {
    const struct gl_object *object;
    struct dma_buf_place *place;
    bool is_done;
};

static cl_int run_export(const struct gl_link *link, void *data)
{
    struct export_job *job = data;

    job->is_done = export_from_current(link, job->object, job->place);
    return CL_SUCCESS;
}

/* The context that makes an image give up its compression is the only one to notice at once. So the
 * application's does that where it can. */
bool gl_export(cl_context context, const struct gl_object *object, struct dma_buf_place *place)
{
    struct gl_link *link = gl_link_of(context);
    struct export_job job = {.object = object, .place = place};

    if (link->system->current_context() == link->context)
        run_export(link, &job);
    else
        gl_run_job(context, link, run_export, &job);
    return job.is_done;
}

bool gl_is_worth_exporting(const struct gl_link *link, const struct gl_object *object)
{
    static const char iris[] = "Mesa Intel";
    const char *renderer = (const char *)link->gl.glGetString(GL_RENDERER);

    return object->size > LARGEST_SUBALLOCATION && strncmp(renderer, iris, strlen(iris)) == 0;
}

struct probe {
    struct gl_object texel; /* As if it were the whole object. */
    const struct bo *bo;
    size_t offset;
    bool is_seen;
};

static bool gl_agrees(const struct gl_link *link, const struct probe *probe)
{
    uint8_t seen[MAX_TEXEL_BYTES];

    if (gl_download(link, &probe->texel, seen))
        return false;
    bo_begin_host_access(probe->bo, ACCESS_READ, probe->offset, probe->texel.size);

    bool is_same = memcmp(seen, probe->bo->map + probe->offset, probe->texel.size) == 0;
    bo_end_host_access(probe->bo, ACCESS_READ);
    return is_same;
}

static void flip_lowest_bit(const struct probe *probe)
{
    bo_begin_host_access(probe->bo, ACCESS_WRITE, probe->offset, 1);
    probe->bo->map[probe->offset] ^= 1;
    bo_end_host_access(probe->bo, ACCESS_WRITE);
}

static cl_int run_probe(const struct gl_link *link, void *data)
{
    struct probe *probe = data;

    if (!gl_agrees(link, probe))
        return CL_SUCCESS;
    flip_lowest_bit(probe);
    probe->is_seen = gl_agrees(link, probe);
    flip_lowest_bit(probe);
    return CL_SUCCESS;
}

bool gl_sees_image(cl_mem image, const struct gl_object *object)
{
    struct place last_layer = {.view = image_view(image), .origin.z = whole_image(image).z - 1};
    struct probe probe = {
        .texel = *object,
        .bo = image->storage.bo,
        .offset = image->storage.offset + place_offset(&last_layer),
    };

    probe.texel.desc = (cl_image_desc){.image_width = 1};
    probe.texel.first_layer = last_layer.origin.z;
    probe.texel.size = image->layout.format->texel_bytes;
    if (bo_map(image->storage.bo))
        gl_run_job(image->context, gl_link_of(image->context), run_probe, &probe);
    return probe.is_seen;
}
