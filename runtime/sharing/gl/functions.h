/* The functions of GL that sharing calls. They serve whichever context is current on the calling thread. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#define GL_FUNCTIONS(X)                  \
    X(glBindFramebuffer)                 \
    X(glBindTexture)                     \
    X(glClampColor)                      \
    X(glCopyImageSubData)                \
    X(glCopyNamedBufferSubData)          \
    X(glCreateBuffers)                   \
    X(glCreateFramebuffers)              \
    X(glCreateTextures)                  \
    X(glDeleteBuffers)                   \
    X(glDeleteFramebuffers)              \
    X(glDeleteTextures)                  \
    X(glFinish)                          \
    X(glGetError)                        \
    X(glGetIntegerv)                     \
    X(glGetInternalformativ)             \
    X(glGetNamedBufferParameteri64v)     \
    X(glGetNamedBufferSubData)           \
    X(glGetNamedRenderbufferParameteriv) \
    X(glGetString)                       \
    X(glGetTexLevelParameteriv)          \
    X(glGetTextureParameteriv)           \
    X(glGetTextureSubImage)              \
    X(glIsBuffer)                        \
    X(glIsRenderbuffer)                  \
    X(glIsTexture)                       \
    X(glMapNamedBufferRange)             \
    X(glNamedBufferStorage)              \
    X(glNamedFramebufferRenderbuffer)    \
    X(glNamedFramebufferTexture)         \
    X(glPixelStorei)                     \
    X(glReadPixels)                      \
    X(glTexImage2D)                      \
    X(glTextureParameteri)               \
    X(glTextureSubImage1D)               \
    X(glTextureSubImage2D)               \
    X(glTextureSubImage3D)               \
    X(glUnmapNamedBuffer)

#define FUNCTION_MEMBER(name) typeof(name) *name;

struct gl_functions {
    GL_FUNCTIONS(FUNCTION_MEMBER)
};
