/* More values are live round the loop than there are registers. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4)
#define LOAD(n) uvec4 v##n = uvec4(next(), next(), next(), next());
#define STEP(n) v##n = v##n.yzwx + last; last = v##n;
#define STORE(n) KEEP(v##n);

void main()
{
    uvec4 last = uvec4(ID);

    ALL(LOAD)
    for (uint i = 0u; i <= (uniforms[0] & 3u); i++) {
        ALL(STEP)
    }
    ALL(STORE)
}
