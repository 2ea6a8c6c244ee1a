/* Makes one of the problem's calls in place of `main`. It follows the submission's own code, so
   every name here starts with `ojudge_`, and the system's headers are avoided where they declare
   names that a beginner may have used, such as `read` or `link`. */

#ifdef __cplusplus
extern "C" {
#endif
typedef int ojudge_number;
void ojudge_make_call(ojudge_number);
int ojudge_fcntl(int, int, ...) __asm__("fcntl");
int ojudge_dup2(int, int) __asm__("dup2");
int ojudge_fileno(FILE *) __asm__("fileno");
void ojudge_exit(int) __asm__("_exit");
int __wrap_main(void);
#ifdef __cplusplus
}
#endif

static ojudge_number ojudge_requested;
static char ojudge_token[64];
static FILE *ojudge_report;
static int ojudge_stdout;

/* This runs before the constructors of the submission's global objects, whose output is dropped. */
__attribute__((constructor(101))) static void ojudge_start(void) {
    FILE *ojudge_request = fopen(".ojudge-call", "r");
    FILE *ojudge_nowhere = fopen("/dev/null", "w");
    if (!ojudge_request || !ojudge_nowhere ||
        fscanf(ojudge_request, "%63s %d", ojudge_token, &ojudge_requested) != 2) {
        ojudge_exit(1);
    }
    fclose(ojudge_request);
    ojudge_report = fopen(".ojudge-call", "w");
    /* The command 0 is F_DUPFD. */
    ojudge_stdout = ojudge_fcntl(1, 0, 3);
    ojudge_dup2(ojudge_fileno(ojudge_nowhere), 1);
}

static void ojudge_flush(void) {
#ifdef __cplusplus
    std::cout.flush();
#endif
    fflush(0);
}

int __wrap_main(void) {
    ojudge_flush();
    ojudge_dup2(ojudge_stdout, 1);
    ojudge_make_call(ojudge_requested);
    ojudge_flush();
    fputs(ojudge_token, ojudge_report);
    fflush(ojudge_report);
    /* Destructors and `atexit` functions are not part of the call, so they do not run. */
    ojudge_exit(0);
    return 0;
}
