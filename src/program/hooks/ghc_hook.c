/* Reports an uncaught exception in any thread of a Haskell program to the judge. The runtime prints
   such an exception through `errorMsgFn`. */
#include <stdio.h>
#include <stdlib.h>

#include "Rts.h"

static int has_failed;

static void report(const char *word) {
    char path[4096];
    snprintf(path, sizeof path, "%s/.ojudge-crash", getenv("HOME"));
    FILE *file = fopen(path, "a");
    if (!file || fputs(word, file) < 0 || fclose(file)) abort();
}

static void on_error(const char *format, va_list values) {
    has_failed = 1;
    rtsErrorMsgFn(format, values);
}

/* An exception in the main thread gives the exit code 1. */
static void on_end(int exit_code) {
    if (has_failed) report(exit_code == 1 ? "exception\n" : "thread\n");
}

__attribute__((constructor)) static void install(void) {
    errorMsgFn = on_error;
    exitFn = on_end;
}
