int offset(int x)
{
    return 100 + clamp(x * 3, 0, 7);
}
