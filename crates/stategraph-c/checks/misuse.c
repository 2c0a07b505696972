// Each mistake of the host or of a script is an error, and the runtime plays on.

#include <math.h>

#include "check.h"

static const char LAMP[] = "(vars: {\"name\": \"lamp\"}, states: {\"off\": (), \"on\": ()})";

static void null_pointers(void) {
    sgr_runtime *runtime = open_with(LAMP);
    sgr_id id = spawn(runtime);
    const sgr_id *ids;
    size_t count;
    FAILS(sgr_open(NULL, &runtime), SGR_BAD_ARGUMENT, "`options` is null");
    FAILS(sgr_tick(NULL, 1), SGR_BAD_ARGUMENT, "`runtime` is null");
    FAILS(sgr_spawn(runtime, NULL, NULL, &id), SGR_BAD_ARGUMENT, "`graph` is null");
    FAILS(sgr_spawn(runtime, "it", NULL, NULL), SGR_BAD_ARGUMENT, "`id` is null");
    FAILS(sgr_next_output(runtime, NULL), SGR_BAD_ARGUMENT, "`output` is null");
    FAILS(sgr_state(runtime, id, NULL, NULL), SGR_BAD_ARGUMENT, "`answer` is null");
    FAILS(sgr_set(runtime, id, "x", sgr_string(NULL)), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_set(runtime, id, "x", sgr_list(NULL, 2)), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_set_file(runtime, "graphs/a.ron", NULL, 4), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_restore(runtime, NULL, 4, NULL), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_register_function(runtime, "f", NULL, NULL), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_read_floats(runtime, (sgr_crowd){&id, 1, (const char *[]){"x"}, 1}, NULL), SGR_BAD_ARGUMENT, "is null");
    FAILS(sgr_return(NULL, sgr_nil()), SGR_BAD_ARGUMENT, "not the one");
    OK(sgr_instances(runtime, &ids, &count));
    CHECK(count == 1);
    OK(sgr_close(NULL));
    OK(sgr_close(runtime));
}

static void bad_arguments(void) {
    sgr_runtime *runtime = open_with(LAMP);
    sgr_id id = spawn(runtime), gone = spawn(runtime);
    OK(sgr_despawn(runtime, gone));
    FAILS(sgr_send(runtime, gone, "hit", sgr_nil(), NULL), SGR_STALE_ID, "");
    FAILS(sgr_despawn(runtime, 0), SGR_STALE_ID, "");
    FAILS(sgr_despawn(runtime, UINT64_MAX), SGR_STALE_ID, "");
    FAILS(sgr_send(runtime, id, "\xff", sgr_nil(), NULL), SGR_BAD_ARGUMENT, "`event` is not UTF-8");
    FAILS(sgr_set(runtime, id, "x", sgr_string("\xc3")), SGR_BAD_ARGUMENT, "not UTF-8");
    FAILS(sgr_go(runtime, id, "of", sgr_nil(), NULL), SGR_UNKNOWN_NAME, "`off`");
    FAILS(sgr_spawn(runtime, "../it", NULL, &gone), SGR_UNKNOWN_NAME, "");
    FAILS(sgr_set_clock_paused(runtime, "sundial", true), SGR_UNKNOWN_NAME, "sundial");
    FAILS(sgr_tick(runtime, NAN), SGR_BAD_ARGUMENT, "");
    FAILS(sgr_set_gc_budget(runtime, INFINITY), SGR_BAD_ARGUMENT, "");
    FAILS(sgr_set_file(runtime, "elsewhere.txt", "", 0), SGR_BAD_ARGUMENT, "elsewhere.txt");
    FAILS(sgr_restore(runtime, (const uint8_t *)"junk", 4, NULL), SGR_BAD_SAVE, "");

    double number;
    FAILS(sgr_get_double(runtime, id, "name", &number), SGR_BAD_VALUE, "name");
    FAILS(sgr_set(runtime, id, "x", sgr_value_of(99, 0)), SGR_BAD_VALUE, "99");
    sgr_value ring;
    ring = sgr_list(&ring, 1);
    FAILS(sgr_set(runtime, id, "x", ring), SGR_BAD_VALUE, "deep");
    FAILS(sgr_set(runtime, id, "x", sgr_list(&ring, SIZE_MAX)), SGR_BAD_ARGUMENT, "cannot have");

    add_file(runtime, "graphs/broken.ron", "(states: {\n\"a\": (tagz: [])})");
    FAILS(sgr_spawn(runtime, "broken", NULL, &gone), SGR_CANNOT_LOAD, "graphs/broken.ron:2");
    SAME(state_of(runtime, id), "off");
    OK(sgr_close(runtime));
}

static void structs_of_other_versions(void) {
    sgr_runtime *runtime;
    FAILS(sgr_open(&(sgr_options){.size = 0}, &runtime), SGR_BAD_ARGUMENT, "sizeof");
    FAILS(sgr_open(&(sgr_options){.size = sizeof(sgr_options), .folder = "nowhere"}, &runtime), SGR_IO, "nowhere");

    sgr_options older = {.size = offsetof(sgr_options, fixed_rate), .fixed_rate = -1};
    OK(sgr_open(&older, &runtime));
    OK(sgr_close(runtime));

    struct {
        sgr_options known;
        uint64_t added;
    } newer;
    memset(&newer, 0, sizeof newer);
    newer.known.size = sizeof newer;
    OK(sgr_open(&newer.known, &runtime));
    OK(sgr_close(runtime));
    newer.added = 1;
    FAILS(sgr_open(&newer.known, &runtime), SGR_BAD_ARGUMENT, "newer version");
}

static const sgr_call *kept;

static void call_back_in(const sgr_call *call, void *runtime) {
    kept = call;
    FAILS(sgr_tick(runtime, 1), SGR_BUSY, "another call");
    FAILS(sgr_despawn(runtime, call->caller), SGR_BUSY, "another call");
    FAILS(sgr_close(runtime), SGR_BUSY, "another call");
    FAILS(sgr_return(call, sgr_value_of(99, 0)), SGR_BAD_VALUE, "99");
}

static void calls_from_a_function(void) {
    sgr_runtime *runtime = open_with("(states: {\"a\": (enter: \"game()\")})");
    OK(sgr_register_function(runtime, "game", call_back_in, runtime));
    sgr_id id = spawn(runtime);
    CHECK(strstr(next_of(runtime, SGR_ERROR)->message, "99 is not a kind"));
    CHECK(kept != NULL);
    FAILS(sgr_return(kept, sgr_nil()), SGR_BAD_ARGUMENT, "not the one");
    SAME(state_of(runtime, id), "a");
    OK(sgr_close(runtime));
}

static void scripts_that_fail(void) {
    sgr_runtime *runtime;
    OK(sgr_open(&(sgr_options){.size = sizeof(sgr_options), .time_budget = 0.5, .memory_budget = 8 << 20}, &runtime));
    add_file(runtime, "graphs/it.ron",
             "(states: {\"raise\": (enter: \"error('no ammo')\"), \"loop\": (enter: \"while true do self.n = 1 end\"),"
             " \"hoard\": (enter: \"self.all = ('x'):rep(1e8)\")})");
    sgr_id id = spawn(runtime);
    CHECK(strstr(next_of(runtime, SGR_ERROR)->message, "no ammo"));
    OK(sgr_go(runtime, id, "loop", sgr_nil(), NULL));
    CHECK(strstr(next_of(runtime, SGR_ERROR)->message, "without finishing"));
    OK(sgr_go(runtime, id, "hoard", sgr_nil(), NULL));
    CHECK(strstr(next_of(runtime, SGR_ERROR)->message, "memory"));
    SAME(state_of(runtime, id), "hoard");
    OK(sgr_close(runtime));
}

int main(void) {
    null_pointers();
    bad_arguments();
    structs_of_other_versions();
    calls_from_a_function();
    scripts_that_fail();
    puts("misuse: ok");
    return EXIT_SUCCESS;
}
