/* What objects.c has a program include. */
#define INCLUDED 1
