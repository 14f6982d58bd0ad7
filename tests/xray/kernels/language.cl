// Each F and I stores a result in the row of its line, to be compared with the real driver's.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define START const int g = get_global_id(0), lid = get_local_id(0), a = n[g], b = n[g + 64]; \
              const float p = f[g], q = f[g + 64]; const uint u = a, v = b;
#define F(...) x[__LINE__ * 64 + g] = (__VA_ARGS__)
#define I(...) y[__LINE__ * 64 + g] = (__VA_ARGS__)
#define TEST(name) __kernel __attribute__((reqd_work_group_size(32, 1, 1))) void name( \
    __global const float *restrict f, constant int *n, global float *x, global int *y)
#define HALF(f) (0.5f * f)
#define GLUE(a, b) a##b
#define MINUS -1
#if defined(HALF) && !defined NOTHING && (7 / 2 == 3) && (-7 % 2 == -1) && 0x10 > 010
#define CHOSEN 1 /* a comment
                    inside a directive */ + 2
#elif 1
#error not this one
#endif

typedef struct { float3 at; char tag; float mass; } Body;
typedef struct __attribute__((packed)) { char a; int b; short c; } Packed;
struct Node { int values[3]; struct Node *next; };
typedef union { uint bits; float real; uchar bytes[4]; } Word;
typedef float Row[4];
enum Colour { RED, GREEN = 5, BLUE };
constant int TABLE[] = {3, 1, 4, 1, 5,};
constant float GRID[2][2] = {1, 2, 3, 4};

static inline int collatz(int);
static inline int collatz(int k) { int steps = 0; while (1) { if (k <= 1) return steps; k = k & 1 ? 3 * k + 1 : k / 2; steps++; } }
void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
Body heavier(Body body, float by) { body.mass += by; return body; }
float total(const float values[], int count) { float s = 0; while (count--) s += *values++; return s; }
int bump(int *counter) { return ++*counter; }

TEST(scalars) { START
    I(a / 7 + a % 7 + a / -3);
    I(u / 7 + (u >> 28) + (a >> 28));
    I(a < u / 2 ? -1 < 1u : -1 < 1);
    I((char)a + (uchar)a * (short)b + (ushort)b);
    I((uchar)200 + (uchar)100 + sizeof(char) + sizeof a + sizeof(float3) + sizeof(Body));
    I(u << (v & 63));
    I((int)(((long)a * b) >> 20) ^ (int)((ulong)u * 2654435761ul >> 32));
    I(~a ^ !b ^ !!a ^ -u);
    I((int)(p * 100) + (uint)fabs(q * 100));
    I('A' + '\n' + 0x1F + 017 + 0xFFFFFFFF / 2 + (4294967296 >> 31));
    I(1-MINUS + GLUE(1, 0) + CHOSEN + BLUE + RED);
    F(p * 0.1 + 1 / 2 + 1.f / 2 + .5e1f + 0x1.8p1f + HALF(q));
    F((double)p * 1e-9 + 1.0 - 1.0 > 0);
    unsigned char c = a; c += 200; c >>= 1; I(c);
    long unsigned int wide = u; wide *= wide; wide ^= 5; I(wide % 1000003);
    int k = a & 255; k *= 1.5f; I(k);
    int before = k++; int after = --k; I(before * 3 + after + (k++, k));
    bool flag = p; I(flag + flag);
    I(INT_MAX / 2 + (UINT_MAX > 0) + CHAR_BIT + (int)(M_PI_F * 100));
}

TEST(control) { START
    I(collatz(g + 1));
    int s = 0;
    #pragma unroll
    for (int i = 0, j = 9; i < 10; i++, j--) { if (i == g % 5) continue; if (i > g % 11) break; s += i * j; }
    I(s);
    int k = g % 4; do { s += k; if (s & 1) continue; s *= 3; } while (k-- > 0); I(s);
    switch (g % 6) { case 0: s = 1; case 1: s += 2; break; default: s = -1; case RED + 4: { s *= 2; } } I(s);
    for (int i = 0; i < 4; i++) switch ((g + i) & 3) { case 1: continue; case 2: s++; break; } I(s);
    int calls = 0; if (g & 1 && bump(&calls) || g & 2 && bump(&calls)) calls += 10; I(calls);
    I(g < 5 ? TABLE[g] : g < 9 ? bump(&calls) : calls);
    for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) { s += j; if (i * j == g) goto found; }
    s = -s;
found:
    I(s);
    k = 0;
again:
    if (++k < g % 7) goto again;
    I(k);
    { int s = 7; if (g & 1) if (g & 2) s = 8; else s = 9; I(s); }
    if (g % 3 == 0) return;
    if (g == 1000) printf("%d /* not a comment */\n", g);
    I(42);
}

TEST(vectors) { START
    float4 w = (float4)(p, q, (float2)(1.0f, 2.0f)); int4 m = (int4)(a, b, g, -g);
    w.zx = w.xy * 2; w.w += 1; F(dot(w, w.wzyx));
    F(length(w.xyz) + distance(w.lo, w.hi) + normalize(w).s2);
    F(cross(w.xyz, w.yzw).y + (float2)(p, q).y);
    int4 less = w < 1.0f; I(less.x + 2 * less.y + 4 * any(less) + 8 * all(less));
    F(select(w, -w, less).z + (less ? w : (float4)(9)).x + select(p, q, g & 1));
    I(((m > 0) && (m < 9)).z + (!m).w + (m >> 3).x + (m % 5).y);
    float8 e = (float8)(w, w * w); float16 t = (float16)(e, -e); F(t.sF + t.s5 + t.even.odd.y);
    uchar16 bytes = as_uchar16(m); bytes += (uchar16)(200); I(bytes.s0 + bytes.sa);
    I(as_int(p) ^ as_uint(convert_uchar4_sat(m)) ^ as_int2((long)a).y);
    I(convert_int_rte(p * 9) + convert_int_rtn(q * 9) + convert_int4_rtp(w).x + convert_int_sat(p * 1e12f) / 4);
    I(as_int(convert_float_rtz(a)) ^ as_int(convert_float_rtp(u)));
    F(shuffle(w, (uint4)(3, 2, g, 0)).z + shuffle2(w, -w, (uint2)(g, 1)).x);
    F(vload4(g / 4, f).y + vload3(1, f + g).z + ((global const float4 *)f)[g / 2].w);
    double2 d = convert_double2(w.xy) / 3; F(d.x + d.y);
    vstore2((float2)(p, q), g, x);
    ((global int2 *)y)[g] = m.wz;
}

TEST(aggregates) { START
    Body body = {(float3)(p, q, 1), 'x', 2}; Body other = heavier(body, p); F(other.mass + body.mass + other.at.y);
    body = (Body){.mass = q}; F(body.mass + body.at.x + body.tag);
    float values[5] = {p, q}; values[g % 5] += 3; F(total(values, 5));
    int one = a, two = b; swap(&one, &two); I(one ^ (two >> 1));
    Word word; word.real = p; I(word.bits + word.bytes[3]);
    struct Node last = {{1, 2, 3}, 0}, first = {{4, 5, 6}, &last}; I(first.next->values[g % 3] + !last.next);
    Packed packed = {1, a, 3}; I(packed.b ^ (int)sizeof packed);
    Row rows[2] = {{1, 2, 3, 4}, {p}}; float (*row)[4] = rows; F(row[g & 1][g & 3] + GRID[g & 1][1]);
    int *either = g & 1 ? &one : &two; *either = 5; I(one ^ (two >> 2));
    global const float *end = f + 128, *at = &f[g]; at += 3; I((end - at) + (at < end));
    F(*(end - 1 - g) + at[-1]);
    I(((constant uchar *)n)[g] + ((constant short *)n)[g]);
    float4 cells[2][2]; for (int i = 0; i < 4; i++) cells[i / 2][i % 2] = p * i; cells[1][g & 1].yx = (float2)(1, 2); F(cells[1][0].x);
    float4 held = (float4)(1, 2, 3, 4); F(((float *)&held)[g & 3]);
}

TEST(library) { START
    F(sin(p) + cos(q) * tan(p / 2) + atan2(p, q) + asin(p / 2) + acos(q / 2) + atan(p) + tanh(q));
    F(exp(p) + exp2(q) + exp10(p) + log(p + 3) + log2(q + 3) + log10(p + 3) + log1p(p / 3));
    F(pow(fabs(p), q) + pown(p, 3) + sqrt(fabs(q)) + rsqrt(p + 3) + cbrt(p) + hypot(p, q) + erf(p));
    F(floor(p * 5) + ceil(q * 5) + round(p * 5) + round(g * 0.5f) + rint(g * 0.5f) + trunc(q * 5));
    F(fmod(p * 9, 2.0f) + fmin(p, q) + fmax(p, q) + clamp(p, -0.5f, 0.5f) + copysign(p, q) + sign(p));
    F(mix(p, q, 0.25f) + step(p, q) + smoothstep(-1.0f, 1.0f, p) + mad(p, q, 2.0f) + degrees(p));
    F(fma(p, q, -(float)((double)p * q)) * 1e8f);
    float whole; F(fract(p, &whole));
    F(whole);
    float cosine; F(sincos(p, &cosine) + ldexp(p, g & 3));
    int power; F(frexp(p, &power)); I(power);
    I(min(a, b) / 2 + max(u, v) / 4 + clamp(a, -5, 5) + abs(a) / 8);
    I(popcount(a) + 100 * clz(u >> (g & 31)) + rotate(u, v));
    I(mul_hi(a, b) ^ mul_hi(u, v) ^ hadd(a, b) ^ rhadd(u, v) ^ abs_diff(a, b));
    I(add_sat(a, b) ^ sub_sat(u, v) ^ mad24(g, 1000, 3) ^ mul24(g, -g) ^ bitselect(a, b, g));
    I(upsample((short)a, (ushort)b));
    I(isnan(sqrt(p)) + 2 * isinf(p / (g & 1)) + 4 * signbit(q) + 8 * isless(p, q));
    I(get_global_size(0) + get_num_groups(0) * get_local_size(1) + get_work_dim() + get_global_id(g & 1));
}

TEST(together) { START
    local int count, best, table[4][8]; local float copy[32];
    if (lid == 0) { count = 0; best = INT_MIN; }
    table[lid / 8][lid % 8] = a;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&count, g); atomic_dec(&count); atomic_max(&best, a);
    I(table[lid % 4][lid / 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    I(count ^ best);
    atomic_xor(y + g % 3, a); atomic_min(&y[3], b); atomic_or(&y[4], 1 << g % 20); atomic_sub(y + 5, g);
    I(atomic_xchg(&y[64 + g], a) + atomic_cmpxchg(&y[128 + g], g & 1, b));
    Word guess, sum;
    do { guess.real = x[0]; sum.real = guess.real + g; }
    while (atomic_cmpxchg((volatile global uint *)x, guess.bits, sum.bits) != guess.bits);
    event_t done = async_work_group_copy(copy, f + 32 * get_group_id(0), 32, 0);
    wait_group_events(1, &done);
    F(copy[31 - lid]);
}
