class_name Body
extends Node2D
## Follows and draws one instance, and deals out its blows.

const PIXELS_PER_METRE := 32.0
const MINION_COLOR := Color(0.55, 0.85, 0.4)
const BOLT_COLOR := Color(1.0, 0.75, 0.3)

@export var graph: StateGraph
@export var color := MINION_COLOR

var _mark := {}
var _mark_color := Color.TRANSPARENT
var _mark_seconds := 0.0


func _ready() -> void:
	add_to_group(&"bodies")
	graph.emitted.connect(_on_emitted)
	graph.child_spawned.connect(_on_child_spawned)
	graph.state_exited.connect(_on_state_exited)
	StateGraphServer.ticked.connect(_on_ticked)


## A var that is a number, or 0.
func number(var_name: StringName) -> float:
	var value: Variant = graph.get_var(var_name)
	return 0.0 if value == null else value


## In metres, as the scripts have it.
func place() -> Vector2:
	return Vector2(number(&"x"), number(&"y"))


func facing() -> Vector2:
	return Vector2(number(&"face_x"), number(&"face_y"))


func _on_ticked() -> void:
	global_position = place() * PIXELS_PER_METRE
	visible = graph.is_running()
	_mark_seconds -= get_process_delta_time()
	queue_redraw()


func _on_emitted(what: StringName, data: Variant, visit: int) -> void:
	match what:
		&"strike":
			var blow: Dictionary = data
			_show_mark(blow, Color(color, 0.5))
			if _strike(blow):
				graph.reply(visit, &"connected")
		&"telegraph":
			var warning: Dictionary = data
			_show_mark(warning, Color(1.0, 0.2, 0.2, 0.2))


func _on_child_spawned(child: StateGraph) -> void:
	var body := Body.new()
	body.graph = child
	body.color = BOLT_COLOR if child.graph == "bolt" else MINION_COLOR
	child.add_child(body)  # so that it is freed with the child


func _on_state_exited(_state: StringName) -> void:
	_mark_seconds = minf(_mark_seconds, 0.1)


## Hits each foe in the blow's arc, and says whether there was one.
func _strike(blow: Dictionary) -> bool:
	var reach: float = blow.reach
	var half_arc: float = blow.arc * PI / 360.0
	var knock: float = blow.knock
	var has_hit := false
	for other: Body in get_tree().get_nodes_in_group(&"bodies"):
		var way := other.place() - place()
		var is_foe := other.graph.has_tag(&"hero") != graph.has_tag(&"hero")
		var is_near := way.length() <= reach + other.number(&"radius")
		if is_foe and is_near and absf(facing().angle_to(way)) <= half_arc:
			var push := way.normalized() * knock
			var hit := blow.merged({"push_x": push.x, "push_y": push.y})
			has_hit = other.graph.send(&"hit", hit) == StateGraph.TAKEN or has_hit
	return has_hit


func _show_mark(mark: Dictionary, tint: Color) -> void:
	_mark = mark
	_mark_color = tint
	_mark_seconds = mark.get("seconds", 0.1)


func _draw() -> void:
	var radius := number(&"radius") * PIXELS_PER_METRE
	var centre := Vector2.UP * number(&"z") * PIXELS_PER_METRE
	if _mark_seconds > 0.0:
		_draw_mark()
	draw_circle(Vector2.ZERO, radius, Color(0.0, 0.0, 0.0, 0.4))
	draw_circle(centre, radius, color.darkened(0.6) if graph.has_tag(&"dead") else color)
	if graph.has_tag(&"missile"):
		return
	draw_line(centre, centre + facing() * radius, Color.WHITE, 3.0)
	var bar := Rect2(centre + Vector2(-radius, -radius - 10.0), Vector2(2.0 * radius, 4.0))
	draw_rect(bar, Color.DIM_GRAY)
	bar.size.x *= number(&"hp") / maxf(number(&"max_hp"), 1.0)
	draw_rect(bar, color)
	var corner := centre + Vector2(-80.0, -radius - 16.0)
	draw_string(ThemeDB.fallback_font, corner, graph.get_state(), HORIZONTAL_ALIGNMENT_CENTER, 160)


func _draw_mark() -> void:
	var reach: float = _mark.get("reach", 2.0) * PIXELS_PER_METRE
	var half_arc: float = _mark.get("arc", 360.0) * PI / 360.0
	var ahead := facing().angle()
	draw_arc(Vector2.ZERO, reach / 2.0, ahead - half_arc, ahead + half_arc, 48, _mark_color, reach)
