class_name Hero
extends Body
## Gives the player's input to the graph `character`, which decides what comes of it.


func _process(_delta: float) -> void:
	var stick := Input.get_vector(&"left", &"right", &"up", &"down")
	graph.set_var(&"move_x", stick.x)
	graph.set_var(&"move_y", stick.y)


func _unhandled_input(event: InputEvent) -> void:
	for action: StringName in [&"attack", &"dash", &"jump"]:
		if event.is_action_pressed(action):
			graph.command(action)
