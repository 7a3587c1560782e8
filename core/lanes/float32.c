#define KDK_WIDTH 4
#include "kernels.h"
