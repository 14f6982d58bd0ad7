def choose(devices, buffers, group_size):
    # Your code here.
    raise NotImplementedError
