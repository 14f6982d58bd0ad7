import signal

import pytest

import helpers

# A suite started in the background inherits an ignored Ctrl+C, and some tests send one.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def gl():
    return helpers.gl_context()


@pytest.fixture(scope="session")
def ctx():
    return helpers.opencl_context()


@pytest.fixture(scope="session")
def queue(ctx):
    import pyopencl as cl

    return cl.CommandQueue(ctx, properties=cl.command_queue_properties.PROFILING_ENABLE)
