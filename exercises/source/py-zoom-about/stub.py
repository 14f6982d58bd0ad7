def zoom(corner, step, height, mouse, factor):
    # Your code here.
    raise NotImplementedError
