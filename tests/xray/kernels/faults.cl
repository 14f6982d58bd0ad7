// One kernel a case, run as two groups of 64. `in` and `out` have 128 elements. A comment marks the
// line and kind of the first finding; a kernel with no mark is correct.
#define CASE(name) kernel void name(global const int *in, global int *out, local int *scratch)
#define g ((int)get_global_id(0))
#define lid ((int)get_local_id(0))
#define LOCAL CLK_LOCAL_MEM_FENCE

CASE(same_value_from_everyone) {
    out[0] = 1;  // race: also writes
}
CASE(write_after_read) {
    scratch[lid] = in[g]; barrier(LOCAL);
    int next = scratch[(lid + 1) % 64];  // race: reads scratch[1], which work-item 1 writes
    scratch[lid] = next; barrier(LOCAL);
    out[g] = scratch[lid];
}
CASE(local_fence_for_global_memory) {
    out[g] = in[g]; barrier(LOCAL);
    scratch[lid] = out[g ^ 1];  // race: lacks CLK_GLOBAL_MEM_FENCE
}
CASE(global_fence_for_local_memory) {
    scratch[lid] = in[g]; barrier(CLK_GLOBAL_MEM_FENCE);
    out[g] = scratch[lid ^ 1];  // race: lacks CLK_LOCAL_MEM_FENCE
}
CASE(global_fence_for_global_memory) {
    out[g] = in[g]; barrier(CLK_GLOBAL_MEM_FENCE);
    scratch[lid] = out[g ^ 1];
}
CASE(barrier_between_groups) {
    out[g] = in[g]; barrier(CLK_GLOBAL_MEM_FENCE);
    scratch[lid] = out[g ^ 64];  // race: no barrier orders different groups
}
CASE(fence_is_no_barrier) {
    scratch[lid] = in[g]; mem_fence(LOCAL);
    out[g] = scratch[63 - lid];  // race: no barrier between
}
CASE(atomics_together) {
    atomic_add(out, in[g]); atomic_max(out, g);
}
CASE(atomic_against_plain_read) {
    atomic_inc(out);
    scratch[lid] = out[0];  // race: atomically updates
}
CASE(cleared_without_a_barrier) {
    if (lid == 0) scratch[0] = 0;  // race: which work-item 1 atomically updates
    atomic_inc(scratch);
}
CASE(seed_of_a_swap) {
    int old = out[0], guess;
    do { guess = old; old = atomic_cmpxchg(out, guess, guess + g); } while (old != guess);
}
CASE(seed_against_a_plain_write) {
    int old = out[0], guess;  // race: which work-item 5 writes
    do { guess = old; old = atomic_cmpxchg(out, guess, guess + g); } while (old != guess);
    if (g == 5) out[0] = 0;
}
CASE(neighbouring_bytes) {
    ((global char *)out)[g] = 1;
}
CASE(byte_inside_a_word) {
    if (g < 32) out[g] = 1;  // race: also writes
    if (g == 40) ((global char *)out)[5] = 2;
}
CASE(overlapping_vectors) {
    if (g < 32) vstore4((int4)(g), 0, out + 3 * g);  // race: also writes
}
CASE(separate_components) {
    if (g & 1) ((global int2 *)out)[g / 2].y = 1; else ((global int2 *)out)[g / 2].x = 2;
}
CASE(groups_pass_different_barriers) {
    for (int i = 0; i <= get_group_id(0); i++) { scratch[lid] = i; barrier(LOCAL); out[g] = scratch[63 - lid]; barrier(LOCAL); }
}

CASE(before_the_start) {
    out[g] = in[g - 1];  // out-of-bounds: reads in[-1], which is before the start of in
}
CASE(unsigned_underflow) {
    scratch[lid] = 0; barrier(LOCAL);
    out[g] = scratch[get_local_id(0) - 1];  // out-of-bounds: scratch[-1]
}
CASE(global_id_in_local_memory) {
    scratch[g] = 1;  // out-of-bounds: work-item 64 (local id 0 in group 1) writes scratch[64]
}
CASE(past_the_end_of_a_row) {
    local int tile[9][8];
    tile[lid / 8][lid % 8 + 1] = 1;  // out-of-bounds: tile[0][8], but tile[0] has only 8
}
CASE(private_array) {
    int few[4] = {0};
    few[g % 5] = 1;  // out-of-bounds: writes few[4]
    out[g] = few[0];
}
CASE(vector_over_the_end) {
    out[g] = vload2(0, in + g).x;  // out-of-bounds: 8 bytes from in[127] on
}
CASE(atomic_over_the_end) {
    atomic_inc(&out[g + 1]);  // out-of-bounds: atomically updates out[128]
}
CASE(guards_mask_their_loads) {
    out[g] = (g < 127 && in[g + 1] > 0) + (g == 0 || in[g - 1] > 0) + (g > 9 ? in[g - 10] : 0);
}
CASE(guard_comes_too_late) {
    out[g] = in[g + 1] > 0 && g < 127;  // out-of-bounds: in[128]
}
CASE(pointer_one_past_the_end) {
    global const int *end = &in[128];
    out[g] = end[-1];
}
CASE(misaligned_vector) {
    out[g] = (*(global const int4 *)(in + 1)).x;  // crash: multiple of 16 bytes
}

CASE(different_trip_counts) {
    for (int i = lid; i < 100; i += 64)
        barrier(LOCAL);  // barrier-divergence: work-item 36 has already left the loop
}
CASE(a_barrier_in_each_branch) {
    if (lid & 1) barrier(LOCAL);  // barrier-divergence: goes the other way
    else barrier(LOCAL);
}
CASE(skipped_by_continue) {
    for (int i = 0; i < 2; i++) {
        if (lid == i) continue;
        barrier(LOCAL);  // barrier-divergence: with a continue
    }
}
CASE(whole_group_returns) {
    if (get_group_id(0) == 1) return;
    barrier(LOCAL);
}

CASE(sum_never_started) {
    int sum;
    for (int i = 0; i < 4; i++) sum += in[i];  // uninitialised: reads sum before it is given
    out[g] = sum;
}
CASE(set_on_one_path) {
    int sign;
    if (g > 0) sign = 1;
    if (sign > 0) out[g] = 1;  // uninitialised: work-item 0 reads sign
}
CASE(one_component_unset) {
    int2 pair; pair.x = 1;
    out[g] = pair.x + pair.y;  // uninitialised: pair.y
}
CASE(unset_index) {
    int i;
    out[g] = in[i];  // uninitialised: is used as an index
}
CASE(unset_but_discarded) {
    if (lid < 9) scratch[lid] = in[g];
    barrier(LOCAL);
    int mine = scratch[lid] * 2;
    out[g] = lid < 9 ? mine : 0;
}
CASE(fresh_array_each_round) {
    for (int i = 0; i < 2; i++) {
        int kept[2];
        if (i == 0) kept[0] = 1;
        out[g] = kept[0];  // uninitialised: kept[0]
    }
}

CASE(counter_never_moves) {
    int s = 0;
    for (int i = 0; i < 4; s++) out[g] += s;  // timeout: i = 0
}
CASE(unsigned_countdown) {
    for (uint i = 5; i >= 0; i--) out[g] += 1;  // timeout: i is unsigned
}
CASE(counting_the_wrong_way) {
    for (int i = 0; i < lid + 1; i--) out[g] += 1;  // timeout: i counts down, away from its limit
}
CASE(wrong_way_but_the_limit_catches_up) {
    for (int i = 0, limit = 99; i < limit; i--) limit -= 2;
}
CASE(down_until_it_wraps) {
    for (int i = 50; i < 99u; i--) out[g] += 1;
    for (uint i = 50; i < 99; i--) out[g] += 1;
}
CASE(narrow_counter) {
    for (uchar i = 0; i < 256; i++) out[g] += i;  // timeout: never leaves
}
CASE(one_item_stuck) {
    for (int stride = lid; stride < 64; stride *= 2) out[g]++;  // timeout: stride = 0
}
CASE(exit_never_taken) {
    int k = 0;
    while (true) { k++; if (in[g] > 1000) break; }  // timeout: never leaves
}
CASE(long_but_finite) {
    if (g == 0) { int s = 0; for (int i = 0; i < 3000; i++) s += in[i & 127]; out[0] = s; }
}
CASE(counter_in_memory) {
    for (out[g] = 0; out[g] < 100; out[g]++) {}
}
CASE(exit_through_a_flag) {
    int k = 0; scratch[lid] = 0;
    while (!scratch[lid]) if (++k > 200) scratch[lid] = 1;
}
void tick(int *count) { ++*count; }
CASE(counter_behind_a_pointer) {
    int count = 0, *same = &count;
    while (count < 100) tick(same);
}
