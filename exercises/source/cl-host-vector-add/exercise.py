from helpers.checking.spec import CTX, QUEUE, Call, Kernel, sizes


def reference(a, b):
    return a + b


def cases(rng):
    for n in sizes(64):
        a, b = rng.standard_normal((2, n))
        call = Call("add", CTX, QUEUE, Kernel("vector_add.cl"), a, b)
        yield call.returns(reference(a, b), atol=1e-5).covers(n)
