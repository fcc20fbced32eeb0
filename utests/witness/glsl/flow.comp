void main()
{
    uint number = (next() & 1023u) + 1u, steps = 0u, sum = 0u;

    while (number != 1u && steps < 50u) {
        steps++;
        if ((number & 1u) == 0u) {
            number >>= 1;
            used[ID] = number;
            continue;
        }
        for (uint i = 0u; i < (number & 7u); i++) {
            if (inputs[i + steps] % 5u == 0u)
                break;
            if (i > 2u)
                sum += inputs[sum & 63u];
            else
                used[ID + ROW] = sum;
        }
        number = 3u * number + 1u;
    }
    KEEP(steps); KEEP(sum);

    do
        sum = sum * 5u + inputs[sum & 255u] + 1u;
    while (++steps < 60u);
    KEEP(sum);

    for (uint i = 0u; i < (uniforms[0] & 7u); i++)
        if (uniforms[i] > 1000u)
            sum ^= inputs[i + ID];
    KEEP(sum);
}
