/* One round of each_level.h. */
#ifndef VECTOR_DEFINED
#include "vector.h"
#endif
#include LOOPS
#undef LANES
#undef AT
#undef TARGET
#undef EACH_LANE
