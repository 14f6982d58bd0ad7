import statistics
import timeit


def stopwatch(queue, kernel, x_buf, n, runs):
    def once():
        kernel(queue, (n,), (64,), x_buf).wait()

    once()
    return 1000 * statistics.median(timeit.repeat(once, number=1, repeat=runs))
