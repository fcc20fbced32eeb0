"""PyOpenCL on the objects of PyOpenGL, over EGL."""

import ctypes
import unittest

import numpy as np
import pyopencl as cl
from OpenGL import EGL, GL

SOURCE = """
kernel void scale(global float4 *vertices) { vertices[get_global_id(0)] *= 2; }

kernel void invert(write_only image2d_t to, read_only image2d_t from)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, 1 - read_imagef(from, at));
}
"""


def open_context() -> cl.Context:
    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    context = EGL.eglCreateContext(display, EGL.EGLConfig(), EGL.EGL_NO_CONTEXT, None)
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    properties = [
        (cl.context_properties.PLATFORM, cl.get_platforms()[0]),
        (cl.context_properties.GL_CONTEXT_KHR, ctypes.cast(context, ctypes.c_void_p).value),
        (cl.context_properties.EGL_DISPLAY_KHR, ctypes.cast(display, ctypes.c_void_p).value),
    ]
    return cl.Context(dev_type=cl.device_type.GPU, properties=properties)


class Sharing(unittest.TestCase):
    context = open_context()
    queue = cl.CommandQueue(context)
    program = cl.Program(context, SOURCE).build()
    random = np.random.default_rng(1)

    def test_vertices(self) -> None:
        for count in (1000, 100_000):
            vertices = self.random.random((count, 4), np.float32)
            name = GL.glGenBuffers(1)
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
            GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices, GL.GL_DYNAMIC_DRAW)
            shared = cl.GLBuffer(self.context, cl.mem_flags.READ_WRITE, int(name))
            cl.enqueue_acquire_gl_objects(self.queue, [shared])
            self.program.scale(self.queue, (count,), None, shared)
            cl.enqueue_release_gl_objects(self.queue, [shared])
            found = GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, vertices.nbytes)
            np.testing.assert_array_equal(found.view(np.float32), 2 * vertices.ravel())

    def new_texture(self, width: int, height: int, texels: bytes | None) -> cl.GLTexture:
        name = GL.glGenTextures(1)
        GL.glBindTexture(GL.GL_TEXTURE_2D, name)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
        return cl.GLTexture(self.context, cl.mem_flags.READ_WRITE, GL.GL_TEXTURE_2D, 0, int(name), 2)

    def test_frames(self) -> None:
        for width, height in ((320, 180), (1280, 720)):
            frame = self.random.bytes(4 * width * height)
            source = self.new_texture(width, height, frame)
            target = self.new_texture(width, height, None)
            cl.enqueue_acquire_gl_objects(self.queue, [source, target])
            self.program.invert(self.queue, (width, height), None, target, source)
            cl.enqueue_release_gl_objects(self.queue, [source, target])
            found = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
            np.testing.assert_array_equal(np.frombuffer(found, np.uint8), ~np.frombuffer(frame, np.uint8))


if __name__ == "__main__":
    unittest.main()
