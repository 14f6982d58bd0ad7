#version 430
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer Data { uint data[]; };
layout(std430, binding = 1) writeonly buffer Result { uint result[]; };

uint helper(uint x, uint y) { if (x > y) return x - y; for (uint k = 0u; k < (y & 3u); k++) x *= 3u; return x; }

uint work(uint g)
{
    uint a = data[g], b = data[63u - g], c = g, t[4] = {a, b, 2u, 3u};
    uvec4 v = uvec4(b, c, 5u, a);
    BODY
    return a + b * 3u + c * 5u + v.x + v.y * 7u + v.w * 9u + t[0] + t[1] * 11u + t[2] + t[3];
}

void main() { result[gl_GlobalInvocationID.x] = work(gl_GlobalInvocationID.x); }
