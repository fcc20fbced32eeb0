/* c = a * b, for row-major matrices of any size: a is rows x inner, and b is inner x columns.
 * The global size is columns x rows, each rounded up to a multiple of TILE.
 *
 *     cruller run matmul.cl --global 16x16 c=size:2x2,print a=1,2,3,4,5,6 b=7,8,9,10,11,12 2 3 2
 */

#ifndef TILE
#define TILE 16
#endif

/* A group stages one tile of each matrix in local memory, so it reads each element once, not TILE times. */
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
matmul(global float *c, global const float *a, global const float *b, int rows, int inner, int columns)
{
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;

    for (int start = 0; start < inner; start += TILE) {
        a_tile[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
        b_tile[y][x] = start + y < inner && column < columns ? b[(start + y) * columns + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
