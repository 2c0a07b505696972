// Loads the library that its argument names, plays, and unloads it, again and again.

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "stategraph.h"

#ifdef _WIN32
#include <windows.h>
#define LOAD(path) LoadLibraryA(path)
#define SYMBOL(library, name) (void (*)(void)) GetProcAddress(library, name)
#define UNLOAD(library) FreeLibrary(library)
#define NAP() Sleep(50)
#else
#include <dlfcn.h>
#include <time.h>
#define LOAD(path) dlopen(path, RTLD_NOW)
#define SYMBOL(library, name) __extension__(void (*)(void)) dlsym(library, name)
#define UNLOAD(library) (dlclose(library) == 0)
#define NAP() nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL)
#endif

#define CALL(function, ...) ((__typeof__(&function))SYMBOL(library, #function))(__VA_ARGS__)

static const char SPINNER[] = "(states: {\"spin\": (enter: \"while true do self.n = 1 end\")})";

// An overrun, the inspector and the watcher each use a thread or a signal, and an error uses thread-local memory.
static bool play(void *library, bool watch) {
    sgr_runtime *runtime;
    sgr_id id;
    sgr_options options = {.size = sizeof options, .folder = "assets", .watch = watch, .time_budget = 0.2};
    return CALL(sgr_open, &options, &runtime) == SGR_OK && CALL(sgr_inspect, runtime, 0, false, NULL) == SGR_OK &&
           CALL(sgr_set_file, runtime, "graphs/spinner.ron", SPINNER, sizeof SPINNER - 1) == SGR_OK &&
           CALL(sgr_spawn, runtime, "spinner", NULL, &id) == SGR_OK && CALL(sgr_tick, runtime, 1) == SGR_OK &&
           CALL(sgr_despawn, runtime, 0) == SGR_STALE_ID && CALL(sgr_close, runtime) == SGR_OK;
}

int main(int count, char **arguments) {
    for (int round = 0; round < 12; round++) {
        void *library = count == 2 ? LOAD(arguments[1]) : NULL;
        if (!library || !play(library, round >= 6) || !UNLOAD(library)) {
            fprintf(stderr, "unloading: round %d failed: %s\n", round, library ? CALL(sgr_message, ) : "no library");
            return EXIT_FAILURE;
        }
        NAP(); // for any thread that was left behind to crash
    }
    puts("unloading: ok");
    return EXIT_SUCCESS;
}
