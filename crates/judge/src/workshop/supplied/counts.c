/* gridwave puts the number of counters, and of steps, in place of the two round numbers. */
#include <stdio.h>
#include <stdlib.h>

static unsigned long long counts[1111], first[1111], last[1111], steps;

__attribute__((destructor)) static void save(void) {
    FILE *file = fopen("counts", "w");
    int at;
    for (at = 0; file && at < 1111; at++) fprintf(file, "%llu %llu %llu 0 %d\n", counts[at], first[at], last[at], at);
    if (file) fclose(file);
}

void gridwave_hit(int at) {
    if (!counts[at]++) first[at] = steps;
    last[at] = steps;
    if (++steps == 999999999999ULL) save(), _Exit(0);
}
