/* Only a build without SLEEF has this. */
#include <kickdrift/libm.h>
