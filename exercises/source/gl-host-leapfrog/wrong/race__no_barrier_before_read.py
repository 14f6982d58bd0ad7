import moderngl
import numpy as np


def simulate(gl, kick, drift, position, velocity, dt, steps):
    n = len(position)
    position_buf, velocity_buf = gl.buffer(position), gl.buffer(velocity)
    position_buf.bind_to_storage_buffer(0)
    velocity_buf.bind_to_storage_buffer(1)
    kick["n"] = drift["n"] = n
    kick["dt"], drift["dt"] = dt, dt / 2
    for _ in range(steps):
        for shader in (drift, kick, drift):
            shader.run((n + 63) // 64)
            gl.memory_barrier(moderngl.SHADER_STORAGE_BARRIER_BIT)
    return np.frombuffer(position_buf.read(), np.float32).reshape(n, 4)
