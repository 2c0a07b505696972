// The brawl from C. `src/sides/peer.rs` says what it reads and prints.

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "stategraph.h"

static sgr_runtime *runtime;
static long entries;

static void must(sgr_status status) {
    if (status != SGR_OK) {
        fprintf(stderr, "%s\n", sgr_message());
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double timed_tick(void) {
    double start = now();
    must(sgr_tick(runtime, 1.0 / 60));
    for (const sgr_output *output; must(sgr_next_output(runtime, &output)), output;) {
        entries += output->kind == SGR_ENTER;
    }
    return now() - start;
}

static double checksum(void) {
    const sgr_id *ids;
    size_t count;
    double sum = 0, n;
    must(sgr_instances(runtime, &ids, &count));
    for (size_t place = 0; place < count; place++) {
        must(sgr_get_double(runtime, ids[place], "n", &n));
        sum += n;
    }
    return sum;
}

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) {
        return EXIT_FAILURE;
    }
    must(sgr_open(&(sgr_options){.size = sizeof(sgr_options), .folder = "."}, &runtime));
    for (int place = 0; place < count; place++) {
        sgr_id id;
        must(sgr_spawn(runtime, "brawl", NULL, &id));
        if (place % (count < 60 ? 1 : count / 60) == 0) {
            timed_tick();
        }
    }
    printf("\"GCC %s\"\n", __VERSION__);
    for (int steps; fflush(stdout) == 0 && scanf("%d", &steps) == 1;) {
        printf("{\"times\": [");
        for (int step = 0; step < steps; step++) {
            printf("%s%.9f", step ? "," : "", timed_tick());
        }
        printf("], \"work\": {\"moves\": %ld, \"checksum\": %.0f}}\n", entries - count, checksum());
    }
    must(sgr_close(runtime));
    return EXIT_SUCCESS;
}
