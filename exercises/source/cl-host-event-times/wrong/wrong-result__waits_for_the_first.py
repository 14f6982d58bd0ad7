def device_times(queue, kernel, x_buf, n, runs):
    events = [kernel(queue, (n,), (64,), x_buf) for _ in range(runs)]
    events[0].wait()
    return [(event.profile.end - event.profile.start) * 1e-6 for event in events]
# expect: no times until
