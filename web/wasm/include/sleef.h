/* In port/libm.c. */
double Sleef_cinz_powd1_u10purec(double a, double b);
