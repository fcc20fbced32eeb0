"""Launches for `cruller profile` to tell of: two that overlap, a fill that is overwritten, and a chain."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void apart(global int *p) { atomic_inc(p); }
kernel void first(global int *to, global int *from) { to[get_global_id(0)] = from[get_global_id(0)]; }
kernel void second(global int *to, global int *from) { to[get_global_id(0)] = from[get_global_id(0) / 2]; }
"""
ITEMS = 1024

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
a, b, c, d = (cl.Buffer(context, 0, 4 * ITEMS) for _ in range(4))

# The commands gather behind it, however slowly they are enqueued.
gate = cl.UserEvent(context)
cl.enqueue_barrier(queue, [gate])
program.apart(queue, (64,), None, c)
program.apart(queue, (64,), None, d)
cl.enqueue_fill_buffer(queue, b, np.int32(0), 0, 4 * ITEMS)
program.first(queue, (ITEMS,), (64,), b, a)
program.second(queue, (ITEMS,), (64,), c, b)
gate.set_status(cl.command_execution_status.COMPLETE)
queue.finish()
