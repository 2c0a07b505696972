// What the checks share. A failed one ends the program.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "stategraph.h"

#define CHECK(truth) check(truth, #truth, __FILE__, __LINE__)
#define OK(call) CHECK((call) == SGR_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(sgr_message(), words))
#define SAME(text, expected) CHECK((text) && strcmp(text, expected) == 0)

static inline void check(bool truth, const char *code, const char *file, int line) {
    if (!truth) {
        fprintf(stderr, "%s:%d: failed: %s\nThe latest message: %s\n", file, line, code, sgr_message());
        exit(EXIT_FAILURE);
    }
}

static inline void add_file(sgr_runtime *runtime, const char *path, const char *text) {
    OK(sgr_set_file(runtime, path, text, strlen(text)));
}

// A runtime whose graph `it` has this text.
static inline sgr_runtime *open_with(const char *graph) {
    sgr_runtime *opened;
    sgr_options options = {.size = sizeof options};
    OK(sgr_open(&options, &opened));
    add_file(opened, "graphs/it.ron", graph);
    return opened;
}

static inline sgr_id spawn(sgr_runtime *runtime) {
    sgr_id id;
    OK(sgr_spawn(runtime, "it", NULL, &id));
    return id;
}

// Skips outputs of other kinds.
static inline const sgr_output *next_of(sgr_runtime *runtime, sgr_output_kind kind) {
    const sgr_output *output;
    do {
        OK(sgr_next_output(runtime, &output));
        CHECK(output != NULL);
    } while (output->kind != kind);
    return output;
}

static inline const char *state_of(sgr_runtime *runtime, sgr_id id) {
    const char *state;
    OK(sgr_state(runtime, id, NULL, &state));
    return state;
}

#endif
