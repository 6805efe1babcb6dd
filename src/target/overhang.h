#include "target/view.h"
