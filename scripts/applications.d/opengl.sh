# shellcheck shell=bash

check_opengl() {
    PYOPENGL_PLATFORM=egl EGL_PLATFORM=surfaceless simulate "$PYTHON" utests/applications/opengl.py
}
