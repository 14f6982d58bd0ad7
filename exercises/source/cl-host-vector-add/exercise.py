from helpers.checking.spec import CTX, QUEUE, Call, Kernel, sizes


def reference(a, b, scale):
    return scale * a + b


def in_groups_of_64(result, log):
    if any(event.details["group"] != (64,) for event in log if event.call == "launch"):
        return "The values are right, but the groups are not of 64 work-items."
    return None


def cases(rng):
    for n in sizes(64):
        a, b = rng.standard_normal((2, n))
        scale = int(rng.integers(2, 6))
        call = Call("add", CTX, QUEUE, Kernel("scaled_add.cl"), a, b, scale)
        yield call.returns(reference(a, b, scale), atol=1e-5).covers(n).verify(in_groups_of_64)
