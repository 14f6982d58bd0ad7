from helpers.checking.spec import GLSL, Out, sizes


def reference(source, value):
    return source + value


def cases(rng, group):
    for k, n in enumerate(sizes(group[0])):
        source = rng.integers(-(10**8), 10**8, n)
        value = int(rng.integers(2, 1000)) * (-1) ** k
        yield GLSL(n, buffers={0: source, 1: Out(reference(source, value))}, n=n, value=value)
