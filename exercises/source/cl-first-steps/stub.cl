int steps_to_one(int n)
{
    // Your code here.
    return 0;
}

kernel void collatz(global const int *starts, global int *steps)
{
    int i = get_global_id(0);
    steps[i] = steps_to_one(starts[i]);
}
