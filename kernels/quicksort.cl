/* Quicksort, in which each partition launches the sorts of its two parts.
 *
 *     cruller run -cl-std=CL2.0 kernels/quicksort.cl --global 1 keys=5,3,9,1,7,2,8,6,4,0,print count=10
 */

#define FEW_KEYS 8

void insertion_sort(global int *keys, int count)
{
    for (int next = 1; next < count; next++) {
        int key = keys[next], place = next;

        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* Returns how many keys the lower part has. Neither part is empty. */
int partition(global int *keys, int count)
{
    int pivot = keys[(count - 1) / 2];

    for (int low = 0, high = count - 1;; low++, high--) {
        while (keys[low] < pivot)
            low++;
        while (keys[high] > pivot)
            high--;
        if (low >= high)
            return high + 1;

        int key = keys[low];
        keys[low] = keys[high];
        keys[high] = key;
    }
}

void sort(global int *keys, int count)
{
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }

    int split = partition(keys, count);
    void (^sort_part)(void) = ^{
      bool is_upper = get_global_id(0);

      sort(is_upper ? keys + split : keys, is_upper ? count - split : split);
    };

    /* The queue may be full, or missing. */
    if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2), sort_part) !=
        CLK_SUCCESS)
        insertion_sort(keys, count);
}

kernel void quicksort(global int *keys, int count)
{
    sort(keys, count);
}
