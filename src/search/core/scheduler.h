/* Moved. */
#include "search/strategy/scheduler.h"
