#define KDK_WIDTH 8
#include "kernels.h"
