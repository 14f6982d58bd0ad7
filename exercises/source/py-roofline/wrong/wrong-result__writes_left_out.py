def roofline(n, reads, writes, flop, bandwidth, peak):
    moving = n * 4 * reads / bandwidth / 1e6
    computing = n * flop / peak / 1e6
    return max(moving, computing), "memory" if moving > computing else "compute"
