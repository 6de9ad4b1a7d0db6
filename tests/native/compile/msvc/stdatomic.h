#error "MSVC has no <stdatomic.h> that works without a further flag"
