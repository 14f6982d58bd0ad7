from helpers.checking.spec import CTX, QUEUE, Call, Kernel, sizes


def reference(a, b, scale):
    return scale * a + b


def cases(rng):
    for n in sizes(64):
        a, b = rng.standard_normal((2, n))
        scale = int(rng.integers(2, 6))
        call = Call("add", CTX, QUEUE, Kernel("scaled_add.cl"), a, b, scale)
        yield call.returns(reference(a, b, scale), atol=1e-5).covers(n)
