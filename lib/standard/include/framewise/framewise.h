/// All of Framewise: the core and the standard layer.
#ifndef FRAMEWISE_FRAMEWISE_H
#define FRAMEWISE_FRAMEWISE_H

#include <framewise/core.h>
#include <framewise/standard.h>

#endif
