from helpers.checking.spec import OpenCL, Out


def reference(a, b):
    return a @ b


def cases(rng):
    for m, n, k in [(16, 16, 16), (9, 23, 16), (17, 7, 13), (1, 1, 1), (15, 31, 41)]:
        a, b = rng.standard_normal((m, k)), rng.standard_normal((k, n))
        c = Out(reference(a, b), rtol=1e-4)
        launch = OpenCL("product", (n, m), (8, 8), a=a, b=b, c=c, m=m, n=n, k=k)
        reads = k * (m * -(-n // 8) + n * -(-m // 8))
        yield launch.budget("Keep the tiles in local memory.", global_reads=reads)
