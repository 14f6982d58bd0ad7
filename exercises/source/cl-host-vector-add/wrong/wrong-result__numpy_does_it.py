def add(ctx, queue, kernel, a, b, scale):
    return scale * a + b  # expect: never runs
