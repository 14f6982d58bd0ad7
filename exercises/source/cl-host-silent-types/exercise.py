from helpers.checking.spec import CTX, QUEUE, Call, Kernel


def reference(values, factor):
    return values * factor


def cases(rng):
    for values, factor in [
        (rng.standard_normal(67), int(rng.integers(2, 9))),
        (rng.integers(1, 1000, 5), 2.5),
        (rng.random(1, "float32") + 1, float(rng.uniform(-3, -2))),
    ]:
        call = Call("scaled", CTX, QUEUE, Kernel("scale.cl"), values, factor)
        yield call.returns(reference(values, factor)).covers(len(values))
