def zoom(corner, step, height, mouse, factor):
    x, y = mouse[0], mouse[1]  # expect: slips
    point = corner[0] + step * x, corner[1] + step * y
    step = step / factor
    return (point[0] - step * x, point[1] - step * y), step
