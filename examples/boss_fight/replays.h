#ifndef REPLAYS_H
#define REPLAYS_H

#include <stdbool.h>

/// Plays the whole fight at several frame rates and speeds, prints how each went, and returns
/// whether they were the same fight.
bool replays_agree(void);

#endif
