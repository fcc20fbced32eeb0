int offset(int x);

kernel void linked(global int *out)
{
    out[get_global_id(0)] = offset(get_global_id(0));
}
