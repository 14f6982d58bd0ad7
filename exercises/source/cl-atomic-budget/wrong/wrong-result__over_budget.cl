kernel void count_byte(global const uchar *text, global int *count, int n, uchar wanted)
{
    int i = get_global_id(0);  // expect: within the group first
    if (i < n && text[i] == wanted) atomic_inc(count);
}
