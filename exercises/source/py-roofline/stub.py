def roofline(n, reads, writes, flop, bandwidth, peak):
    # Your code here.
    raise NotImplementedError
