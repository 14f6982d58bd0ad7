kernel void saxpy(/* The parameters go here. */)
{
    // Your code here.
}
