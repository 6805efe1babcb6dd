/* Moved. */
#include "search/strategy/strategy.h"
