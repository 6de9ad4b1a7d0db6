#error "MSVC has no <unistd.h>"
