kernel void fnv1a(global ulong *hashes, global const uchar *keys, int length)
{
    size_t i = get_global_id(0);
    ulong hash = 0xcbf29ce484222325;

    for (int k = 0; k < length; k++)
        hash = (hash ^ keys[i * length + k]) * 0x100000001b3;
    hashes[i] = hash;
}

kernel void crc32(global uint *sums, global const uchar *packets, constant uint *table, int length)
{
    size_t i = get_global_id(0);
    uint crc = 0xffffffff;

    for (int k = 0; k < length; k++)
        crc = table[(crc ^ packets[i * length + k]) & 0xff] ^ (crc >> 8);
    sums[i] = ~crc;
}

uint rotate_right(uint x, uint n)
{
    return (x >> n) | (x << (32 - n));
}

/* One block of SHA-256 for each work-item. */
kernel void sha256(global uint *states, global const uint *blocks, constant uint *round_constants)
{
    global uint *state = states + 8 * get_global_id(0);
    uint w[64];

    for (int i = 0; i < 16; i++)
        w[i] = blocks[16 * get_global_id(0) + i];
    for (int i = 16; i < 64; i++) {
        uint s0 = rotate_right(w[i - 15], 7) ^ rotate_right(w[i - 15], 18) ^ (w[i - 15] >> 3);
        uint s1 = rotate_right(w[i - 2], 17) ^ rotate_right(w[i - 2], 19) ^ (w[i - 2] >> 10);
        w[i] = w[i - 16] + s0 + w[i - 7] + s1;
    }

    uint a = state[0], b = state[1], c = state[2], d = state[3];
    uint e = state[4], f = state[5], g = state[6], h = state[7];
    for (int i = 0; i < 64; i++) {
        uint t1 = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                  ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
        uint t2 =
            (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1;
        d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

kernel void xtea(global uint2 *blocks, constant uint *key, int rounds)
{
    uint2 v = blocks[get_global_id(0)];
    uint sum = 0;

    for (int i = 0; i < rounds; i++) {
        v.x += (((v.y << 4) ^ (v.y >> 5)) + v.y) ^ (sum + key[sum & 3]);
        sum += 0x9e3779b9;
        v.y += (((v.x << 4) ^ (v.x >> 5)) + v.x) ^ (sum + key[(sum >> 11) & 3]);
    }
    blocks[get_global_id(0)] = v;
}

kernel void power_mod(global uint *out, global const uint *bases, global const uint *exponents, uint modulus)
{
    size_t i = get_global_id(0);
    ulong base = bases[i] % modulus, result = 1;

    for (uint exponent = exponents[i]; exponent; exponent >>= 1) {
        if (exponent & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    out[i] = result;
}
