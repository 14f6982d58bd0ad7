#version 430
// One function a case, run as two groups of 64, and marked as in faults.cl.
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { int source[]; };
layout(std430, binding = 0) readonly buffer Source4 { ivec4 source4[]; };
layout(std430, binding = 1) coherent buffer Result { int values[]; } result;
layout(std430, binding = 5) buffer Forgotten { int forgotten[]; };
layout(r32f, binding = 0) coherent uniform image2D picture;
layout(binding = 0) uniform sampler2D photo;
shared int scratch[64];
shared struct Pair { int low; int high; } pairs[32];
#define CASE(name) void name()
#define g int(gl_GlobalInvocationID.x)
#define lid int(gl_LocalInvocationID.x)

CASE(barrier_orders_shared) {
    scratch[lid] = g; barrier();
    result.values[g] = scratch[63 - lid];
}
CASE(barrier_alone_for_a_buffer) {
    result.values[g] = g; barrier();
    scratch[lid] = result.values[g ^ 1];  // race: call memoryBarrierBuffer() just before it
}
CASE(fence_after_the_barrier) {
    result.values[g] = g; barrier(); memoryBarrierBuffer();
    scratch[lid] = result.values[g ^ 1];  // race: result.values[1]
}
CASE(wrong_fence) {
    result.values[g] = g; memoryBarrierShared(); barrier();
    scratch[lid] = result.values[g ^ 1];  // race: memoryBarrierBuffer()
}
CASE(fence_then_barrier) {
    result.values[g] = g; groupMemoryBarrier(); barrier();
    scratch[lid] = result.values[g ^ 1];
}
CASE(read_then_barrier_then_write) {
    int other = result.values[g ^ 1]; barrier();
    result.values[g] = other;
}
CASE(barrier_does_not_cure_a_sum) {
    barrier();
    result.values[0] += source[g];  // race: use an atomic
    barrier();
}
CASE(separate_members) {
    if (lid < 32) pairs[lid].low = 1; else pairs[lid - 32].high = 2;
}
CASE(same_member) {
    pairs[lid / 2].high = 2;  // race: pairs[0].high
}
CASE(image_in_place) {
    float left = imageLoad(picture, ivec2(g % 16 - 1, g / 16)).x;  // race: texel (0, 0) of picture
    imageStore(picture, ivec2(g % 16, g / 16), vec4(left));
}
CASE(store_outside_an_image) {
    imageStore(picture, ivec2(g, 0), imageLoad(picture, ivec2(-1)));
}
CASE(fetch_outside_a_texture) {
    scratch[lid] = int(texelFetch(photo, ivec2(g, 0), 0).x);  // out-of-bounds: texel (16, 0) of photo
}
CASE(second_view_of_a_binding) {
    scratch[lid] = source4[g].x;  // out-of-bounds: source4[32].x, but source4 has only 32
}
CASE(nothing_bound) {
    forgotten[g] = 1;  // out-of-bounds: no buffer is bound at binding 5
}
CASE(vector_index) {
    ivec2 two = ivec2(0);
    scratch[lid] = two[g % 3];  // out-of-bounds: two[2]
}
void wait_unless(bool skip) {
    if (skip) return;
    barrier();
}
CASE(whole_group_skips) {
    wait_unless(gl_WorkGroupID.x == 0u);
}
CASE(shared_never_cleared) {
    atomicAdd(scratch[0], 1); barrier();  // uninitialised: scratch[0], which nothing has written
    result.values[g] = scratch[0];
}
CASE(sub_group_barrier_inside_a_warp) {
    scratch[lid] = g; subgroupBarrier();
    result.values[g] = scratch[lid ^ 31];
}
CASE(sub_group_barrier_across_warps) {
    scratch[lid] = g; subgroupBarrier();
    result.values[g] = scratch[lid ^ 32];  // race: scratch[32]
}
CASE(shuffle_from_nowhere) {
    result.values[g] = subgroupShuffleDown(g, 1u);  // uninitialised: lane 32
}
int rounds = 0;
void count_round() { rounds++; }
void add_one(inout int k) { k++; }
CASE(counters_changed_by_calls) {
    while (rounds < 100) count_round();
    for (int k = 0; k < 100;) add_one(k);
}
CASE(float_too_big_to_count) {
    for (float t = 16777200.0; t < 2e7; t += 1.0) {}  // timeout: t = 1.67772e+07
}

void main() { TEST(); }
