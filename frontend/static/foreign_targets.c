/* Clang's tables of the built-in functions of other processors hold most of the pointers that must be
 * relocated when the library loads. Only SPIR is ever the target, so the linker puts this in place of their
 * users, and drops them. */
#include <stdlib.h>

void foreign_target(void);

void foreign_target(void)
{
    abort();
}
