kernel void csr(global float *y, global const int *starts, global const int *columns,
                global const float *values, global const float *x)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}

kernel void ellpack(global float *y, global const int *columns, global const float *values,
                    global const float *x, int rows, int per_row)
{
    int row = get_global_id(0);
    float sum = 0;

    for (int k = 0; k < per_row; k++) {
        int column = columns[k * rows + row];
        if (column >= 0)
            sum += values[k * rows + row] * x[column];
    }
    y[row] = sum;
}

/* One round of Bellman-Ford. */
kernel void relax(global int *next, global const int *distances, global const int *starts,
                  global const int *targets, global const int *lengths)
{
    int node = get_global_id(0);

    for (int edge = starts[node]; edge < starts[node + 1]; edge++) {
        int distance = distances[node] + lengths[edge];
        if (distance < distances[targets[edge]])
            atomic_min(&next[targets[edge]], distance);
    }
}
