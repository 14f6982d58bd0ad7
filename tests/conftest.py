import pytest

import helpers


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
