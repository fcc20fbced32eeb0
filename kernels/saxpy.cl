/* y += a * x.
 *
 *     cruller run saxpy.cl y=1,2,3,4,print x=ramp a=0.5
 */

kernel void saxpy(global float *y, global const float *x, float a)
{
    size_t i = get_global_id(0);

    y[i] += a * x[i];
}
