import pyopencl as cl


def device_times(queue, kernel, x_buf, n, runs):
    events = []
    for _ in range(runs):
        events.append(kernel(queue, (n,), (64,), x_buf))
        queue.finish()  # expect: between launches
    cl.wait_for_events(events)
    return [(event.profile.end - event.profile.start) / 1e6 for event in events]
