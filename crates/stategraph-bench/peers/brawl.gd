extends SceneTree
## The brawl in Godot. `src/sides/peer.rs` says what it reads and prints.

var entries := 0


func _initialize() -> void:
	await process_frame
	var count := OS.read_string_from_stdin().to_int()
	var nodes: Array[StateGraph] = []
	for place in count:
		var node := StateGraph.new()
		node.graph = "brawl"
		node.state_entered.connect(func(_state: StringName) -> void: entries += 1)
		root.add_child(node)
		nodes.append(node)
		if place % maxi(floori(count / 60.0), 1) == 0:
			timed_tick()
	print('"Godot {major}.{minor}.{patch}"'.format(Engine.get_version_info()))
	var steps := OS.read_string_from_stdin().to_int()
	while steps > 0:
		var times := range(steps).map(func(_step: int) -> float: return timed_tick())
		var checksum := 0
		for node in nodes:
			checksum += node.get_var(&"n")
		print(
			JSON.stringify(
				{"times": times, "work": {"moves": entries - count, "checksum": checksum}}
			)
		)
		steps = OS.read_string_from_stdin().to_int()
	quit()


func timed_tick() -> float:
	var start := Time.get_ticks_usec()
	StateGraphServer.tick(1.0 / 60.0)
	return (Time.get_ticks_usec() - start) / 1e6
