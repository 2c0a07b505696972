#include <stdio.h>
#include <stdlib.h>

#include "stategraph.h"

static void must(sgr_status status) {
    if (status != SGR_OK) {
        fprintf(stderr, "%s\n", sgr_message());
        exit(EXIT_FAILURE);
    }
}

static void read_outputs(sgr_runtime *runtime) {
    const sgr_output *output;
    while (must(sgr_next_output(runtime, &output)), output) {
        if (output->kind == SGR_EMIT && strcmp(output->name, "strike") == 0) {
            printf("a strike for %g at %.2f s\n", sgr_number(sgr_field(output->data, "attack"), 0), output->time);
            must(sgr_reply(runtime, output->id, output->visit, "connected", sgr_nil(), NULL));
        } else if (output->kind == SGR_ERROR || output->kind == SGR_RELOAD_FAILED) {
            fprintf(stderr, "%s\n", output->message);
        }
    }
}

int main(void) {
    sgr_runtime *runtime;
    sgr_options options = {.size = sizeof options, .folder = "assets", .watch = true};
    must(sgr_open(&options, &runtime));

    sgr_id hero;
    must(sgr_spawn(runtime, "character", NULL, &hero));
    must(sgr_set(runtime, hero, "attack", sgr_int(20)));
    for (int frame = 0; frame < 60; frame++) {
        if (frame == 45) {
            must(sgr_command(runtime, hero, "attack", sgr_nil(), NULL));
        }
        must(sgr_tick(runtime, 1.0 / 60));
        read_outputs(runtime);
    }

    const char *state;
    must(sgr_state(runtime, hero, NULL, &state));
    printf("the hero is in %s\n", state);
    must(sgr_close(runtime));
    return EXIT_SUCCESS;
}
