extends Node2D
## Gives scripts a look at the world, and saves and loads the game.

const SAVE_PATH := "user://quick.save"
const GRID_COLOR := Color(1.0, 1.0, 1.0, 0.05)


func _enter_tree() -> void:
	StateGraphServer.register_function("cast_ray", _cast_ray)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"save"):
		var save := StateGraphServer.save()
		if not save.is_empty():
			FileAccess.open(SAVE_PATH, FileAccess.WRITE).store_var(save)
	elif event.is_action_pressed(&"load") and FileAccess.file_exists(SAVE_PATH):
		var save: Dictionary = FileAccess.open(SAVE_PATH, FileAccess.READ).get_var()
		StateGraphServer.restore(save)


## The metres to the first body that way, the hero apart. Slimes hop round what they see.
func _cast_ray(caller: StateGraph, dx: float, dy: float) -> float:
	var bodies := get_tree().get_nodes_in_group(&"bodies")
	var own := bodies.find_custom(func(body: Body) -> bool: return body.graph == caller)
	if own < 0:
		return INF
	var from: Body = bodies[own]
	var nearest := INF
	for body: Body in bodies:
		var way := (body.global_position - from.global_position) / Body.PIXELS_PER_METRE
		var ahead := way.dot(Vector2(dx, dy))
		if body is not Hero and ahead > 0.0 and absf(way.cross(Vector2(dx, dy))) < 0.5:
			nearest = minf(nearest, ahead)
	return nearest


func _draw() -> void:
	var edge := 60.0 * Body.PIXELS_PER_METRE
	for line in range(-60, 61, 2):
		var along := line * Body.PIXELS_PER_METRE
		draw_line(Vector2(along, -edge), Vector2(along, edge), GRID_COLOR)
		draw_line(Vector2(-edge, along), Vector2(edge, along), GRID_COLOR)
