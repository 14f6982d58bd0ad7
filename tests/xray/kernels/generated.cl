uint helper(uint x, uint y) { if (x > y) return x - y; for (uint k = 0u; k < (y & 3u); k++) x *= 3u; return x; }

uint work(global const uint *data, uint g)
{
    uint a = data[g], b = data[63u - g], c = g, t[4] = {a, b, 2u, 3u};
    uint4 v = (uint4)(b, c, 5u, a);
    BODY
    return a + b * 3u + c * 5u + v.x + v.y * 7u + v.w * 9u + t[0] + t[1] * 11u + t[2] + t[3];
}

kernel void generated(global const uint *data, global uint *result)
{
    result[get_global_id(0)] = work(data, get_global_id(0));
}
