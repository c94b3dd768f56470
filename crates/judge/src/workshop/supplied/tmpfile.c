/* The C library's own version ignores TMPDIR, and a confined program may write nowhere else. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

FILE *tmpfile(void) {
    char name[4096];
    int file;
    snprintf(name, sizeof name, "%s/XXXXXX", getenv("TMPDIR"));
    if ((file = mkstemp(name)) < 0) return NULL;
    unlink(name);
    return fdopen(file, "w+");
}
