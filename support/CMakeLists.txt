add_library(support STATIC arena.c map.c text.c)
