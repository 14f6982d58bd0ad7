from helpers.checking.spec import GLSL, Out, shapes


def reference(picture):
    return picture[:, ::-1]


def cases(rng, group):
    for width, height in shapes(*group[:2]):
        picture = rng.uniform(0.1, 1, (height, width, 4))
        yield GLSL((width, height), images={0: picture, 1: Out(reference(picture))})
