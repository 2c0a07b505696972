// A crowd of slimes, which ask the game what is in their way.

#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

#include "stategraph.h"

namespace {

void must(sgr_status status) {
    if (status != SGR_OK) {
        throw std::runtime_error(sgr_message());
    }
}

using Runtime = std::unique_ptr<sgr_runtime, decltype(&sgr_close)>;

Runtime open_runtime(const char *folder) {
    sgr_options options{};
    options.size = sizeof options;
    options.folder = folder;
    sgr_runtime *runtime = nullptr;
    must(sgr_open(&options, &runtime));
    return {runtime, sgr_close};
}

struct World {
    std::vector<sgr_id> ids;
    std::vector<float> places; // x and y of each
    int rays = 0;

    void follow(sgr_runtime *runtime) {
        static const char *const vars[] = {"x", "y"};
        places.resize(2 * ids.size());
        must(sgr_read_floats(runtime, {ids.data(), ids.size(), vars, 2}, places.data()));
    }

    // How far a body is from the wall at x = 8, along a direction.
    double distance_to_wall(sgr_id id, double dx) const {
        for (std::size_t place = 0; dx > 0 && place < ids.size(); place++) {
            if (ids[place] == id) {
                return (8 - places[2 * place]) / dx;
            }
        }
        return INFINITY;
    }
};

void cast_ray(const sgr_call *call, void *user) noexcept {
    auto &world = *static_cast<World *>(user);
    if (call->arg_count != 2) {
        sgr_fail(call, "it takes a direction: dx, dy");
        return;
    }
    world.rays++;
    sgr_return(call, sgr_float(world.distance_to_wall(call->caller, sgr_number(call->args[0], 0))));
}

void play(sgr_runtime *runtime, World &world, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        world.follow(runtime);
        must(sgr_tick(runtime, 1.0 / 60));
        for (const sgr_output *output; must(sgr_next_output(runtime, &output)), output;) {
            if (output->kind == SGR_ERROR) {
                throw std::runtime_error(output->message);
            }
        }
    }
    world.follow(runtime);
}

} // namespace

int main() try {
    World world;
    const Runtime runtime = open_runtime("assets");
    must(sgr_register_function(runtime.get(), "cast_ray", cast_ray, &world));

    for (int count = 0; count < 20; count++) {
        const sgr_entry vars[] = {{sgr_string("y"), sgr_float(count)}};
        sgr_spawn_options options{};
        options.size = sizeof options;
        options.vars = sgr_map(vars, 1);
        must(sgr_spawn(runtime.get(), "slime", &options, &world.ids.emplace_back()));
    }
    play(runtime.get(), world, 120);

    const std::uint8_t *bytes = nullptr;
    std::size_t length = 0;
    must(sgr_save(runtime.get(), &bytes, &length));
    const std::vector<std::uint8_t> save(bytes, bytes + length);
    play(runtime.get(), world, 120);
    const std::vector<float> first = world.places;

    must(sgr_restore(runtime.get(), save.data(), save.size(), nullptr));
    play(runtime.get(), world, 120);
    std::cout << world.ids.size() << " slimes cast " << (world.rays > 0 ? "rays" : "no rays") << ", and hop "
              << (world.places == first ? "the same way" : "another way") << " after a restore\n";
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
